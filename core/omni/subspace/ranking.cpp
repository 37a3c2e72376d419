#include "core/omni/subspace/ranking.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/hal.hpp>

#include "core/common/parallel.h"
#include "core/common/text.h"
#include "core/omni/subspace/features.h"
#include "core/omni/subspace/projections.h"

namespace cairn::omni {
namespace {

/// The measure compares every view with every other.
constexpr size_t kMostRankedViews = 3000;

cv::Mat1f featureRows(std::span<const View> views, const std::vector<Feature>& features) {
  cv::Mat1f rows;
  for (const View& view : views) rows.push_back(cv::Mat1f(cv::Mat(featuresOf(view.panorama, features)).reshape(1, 1)));
  return rows;
}

/// Scaled to the spread of the intensities, so that it counts as much as they do in a combination.
cv::Mat1f projectedRows(std::span<const View> views, bool is_orf, const Settings& settings, const Progress& progress) {
  const cv::Mat1f all = featureRows(views, {Feature::kIntensity});
  cv::Mat1f samples;
  cv::Mat1d targets;
  for (size_t i = 0; i < views.size(); i += 2) {
    samples.push_back(cv::Mat1f(all.row(static_cast<int>(i))));
    targets.push_back(cv::Mat1d(cv::Matx12d(views[i].place.position.x_m, views[i].place.position.y_m)));
  }
  const Projection projection =
      is_orf ? orfOf(samples, targets, settings, progress) : eigenspaceOf(samples, settings.eigenvectors);
  if (projection.vectors.empty()) return cv::Mat1f::zeros(all.rows, 1);
  const cv::Mat1d outputs = projection.of(all);
  cv::Mat1f scaled;
  outputs.convertTo(scaled, CV_32F,
                    cv::norm(all, cv::repeat(projection.mean, all.rows, 1)) / (cv::norm(outputs) + 1e-30));
  return scaled;
}

/// Each pair once, and a few rows at a time, which stay in the cache while all others pass by.
cv::Mat1f distancesBetween(const cv::Mat1f& rows, const Progress& progress) {
  constexpr int kRowsAtOnce = 16;
  cv::Mat1f distances = cv::Mat1f::zeros(rows.rows, rows.rows);
  parallelFor(static_cast<size_t>(rows.rows / kRowsAtOnce) + 1, progress, [&](size_t block, const Progress&) {
    const int first = static_cast<int>(block) * kRowsAtOnce;
    for (int other = first + 1; other < rows.rows; ++other) {
      for (int one = first; one < std::min(first + kRowsAtOnce, other); ++one)
        distances(one, other) = distances(other, one) =
            std::sqrt(cv::hal::normL2Sqr_(rows[one], rows[other], rows.cols));
    }
  });
  return distances;
}

}  // namespace

std::vector<std::string> usualFeatureChoices() {
  std::vector<std::string> choices = featureNames();
  choices.insert(choices.end(), {"pca", "orf", "intensity+edges", "colour+histogram", "edges+orf"});
  return choices;
}

Result<std::vector<RankedFeature>> rankFeatures(std::span<const View> views, const std::vector<std::string>& choices,
                                                const Settings& settings, const Progress& progress) {
  return guarded([&] {
    if (views.size() < 3 || views.size() > kMostRankedViews) {
      throw Error("ranking features needs 3 to {} images, and there are {}", kMostRankedViews, views.size());
    }
    std::vector<RankedFeature> ranked;
    for (const std::string& choice : choices) {
      const Progress own = progress.step(ranked.size(), choices.size());
      std::vector<cv::Mat> parts;
      for (const std::string& word : splitAt(lowered(choice), "+")) {
        parts.push_back(word == "pca" || word == "orf" ? projectedRows(views, word == "orf", settings, own)
                                                       : featureRows(views, parseFeatures(word)));
      }
      if (parts.empty()) throw Error("{} names no feature", excerpt(choice));
      cv::Mat1f rows;
      cv::hconcat(parts, rows);
      const cv::Mat1f distances = distancesBetween(rows, own);
      const auto distance = [&](size_t i, size_t j) { return distances(static_cast<int>(i), static_cast<int>(j)); };
      ranked.push_back({choice, overlapOf(views.size(), distance)});
    }
    std::ranges::stable_sort(ranked, {}, [](const RankedFeature& feature) { return feature.overlap.total(); });
    return ranked;
  });
}

}  // namespace cairn::omni
