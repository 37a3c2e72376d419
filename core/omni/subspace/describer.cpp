#include "core/omni/subspace/describer.h"

#include <opencv2/core.hpp>

namespace cairn::omni {

Describer::Describer(std::vector<Feature> features, Sector sector, std::span<const View> views, size_t step,
                     const Settings& settings, const Progress& progress)
    : features_(std::move(features)), sector_(sector) {
  if (std::ranges::none_of(features_, isProjection)) return;
  cv::Mat1f samples;
  cv::Mat1d targets;
  for (size_t i = 0; i < views.size(); i += step) {
    samples.push_back(rowOf(views[i].panorama, {Feature::kIntensity}));
    targets.push_back(cv::Mat1d(cv::Matx12d(views[i].place.position.x_m, views[i].place.position.y_m)));
  }
  for (const Feature feature : features_) {
    if (!isProjection(feature)) continue;
    Projection projection = feature == Feature::kOrf ? orfOf(samples, targets, settings, progress)
                                                     : eigenspaceOf(samples, settings.eigenvectors, progress);
    if (projection.vectors.empty()) projection.vectors = cv::Mat1f::zeros(1, samples.cols);
    const double spread = cv::norm(samples, cv::repeat(projection.mean, samples.rows, 1));
    projection.vectors *= spread / (cv::norm(projection.of(samples)) + 1e-9);
    projections_.push_back(std::move(projection));
  }
}

cv::Mat1f Describer::rowOf(const cv::Mat& panorama, const std::vector<Feature>& features) const {
  const cv::Mat part = panorama.colRange(sector_.first_column, sector_.first_column + sector_.columns);
  const std::vector<float> values = featuresOf(part, features);
  return values.empty() ? cv::Mat1f() : cv::Mat1f(cv::Mat(values, true).reshape(1, 1));
}

cv::Mat1f Describer::of(const cv::Mat& panorama) const {
  cv::Mat1f row = rowOf(panorama, features_);
  if (projections_.empty()) return row;
  const cv::Mat1f intensities = rowOf(panorama, {Feature::kIntensity});
  std::vector<cv::Mat> parts;
  if (!row.empty()) parts.push_back(row);
  for (const Projection& projection : projections_) projection.of(intensities).convertTo(parts.emplace_back(), CV_32F);
  cv::hconcat(parts, row);
  return row;
}

}  // namespace cairn::omni
