#include "core/omni/subspace/features.h"

#include <opencv2/imgproc.hpp>

#include "core/common/text.h"

namespace cairn::omni {
namespace {

constexpr int kRegionPx = 5;
constexpr int kHueBins = 16;
constexpr int kLevelBins = 8;

cv::Mat withChannels(const cv::Mat& image, int channels) {
  cv::Mat floats;
  image.convertTo(floats, CV_32F);
  if (channels == 3 && image.channels() == 1) cv::cvtColor(floats, floats, cv::COLOR_GRAY2RGB);
  if (channels == 1 && image.channels() == 3) cv::transform(floats, floats, cv::Matx13f::all(1.0F / 3));
  return floats;
}

cv::Mat lessItsMean(const cv::Mat& values) { return values.reshape(1) - cv::mean(values.reshape(1))[0]; }

cv::Size regionsIn(cv::Size size) {
  return {std::max(1, size.width / kRegionPx), std::max(1, size.height / kRegionPx)};
}

cv::Mat regionMeans(const cv::Mat& image) {
  cv::Mat means;
  cv::resize(withChannels(image, 3), means, regionsIn(image.size()), 0, 0, cv::INTER_AREA);
  return means;
}

cv::Mat edgeStrength(const cv::Mat& image) {
  const cv::Mat grey = withChannels(image, 1);
  cv::Mat x;
  cv::Mat y;
  cv::Sobel(grey, x, CV_32F, 1, 0);
  cv::Sobel(grey, y, CV_32F, 0, 1);
  cv::magnitude(x, y, x);
  return x;
}

/// Hue counts by its saturation, since the hue of a grey pixel is noise.
cv::Mat hsiHistogram(const cv::Mat& image) {
  cv::Mat_<float> bins = cv::Mat_<float>::zeros(1, kHueBins + 2 * kLevelBins);
  const auto bin_of = [](double share, int count) { return std::min(static_cast<int>(share * count), count - 1); };
  for (const cv::Vec3f& pixel : cv::Mat_<cv::Vec3f>(withChannels(image, 3))) {
    const double intensity = (pixel[0] + pixel[1] + pixel[2]) / 3.0;
    const double saturation = intensity > 0 ? 1 - std::min({pixel[0], pixel[1], pixel[2]}) / intensity : 0;
    const double hue_rad =
        std::atan2(std::numbers::sqrt3 * (pixel[1] - pixel[2]), 2.0 * pixel[0] - pixel[1] - pixel[2]);
    bins(bin_of(hue_rad / (2 * kPi) + (hue_rad < 0 ? 1 : 0), kHueBins)) += static_cast<float>(saturation);
    bins(kHueBins + bin_of(saturation, kLevelBins)) += 1;
    bins(kHueBins + kLevelBins + bin_of(intensity / 255, kLevelBins)) += 1;
  }
  return bins;
}

cv::Mat unscaled(const cv::Mat& image, Feature feature) {
  switch (feature) {
    case Feature::kIntensity:
      return lessItsMean(withChannels(image, 1));
    case Feature::kColour:
      return lessItsMean(withChannels(image, 3));
    case Feature::kRegions:
      return lessItsMean(regionMeans(image));
    case Feature::kEdges:
      return edgeStrength(image);
    default:
      return hsiHistogram(image);
  }
}

}  // namespace

const std::vector<std::string>& featureNames() {
  static const std::vector<std::string> kNames = {"intensity", "colour", "regions", "edges", "histogram", "pca", "orf"};
  return kNames;
}

std::vector<Feature> parseFeatures(std::string_view text) {
  std::vector<Feature> features;
  for (const std::string& word : splitAt(lowered(text), "+, ")) {
    const auto found = std::ranges::find(featureNames(), word == "color" ? "colour" : word);
    if (found == featureNames().end())
      throw Error("{} is not a feature; there are {}", excerpt(word), joined(featureNames()));
    const auto feature = static_cast<Feature>(found - featureNames().begin());
    if (std::ranges::count(features, feature) == 0) features.push_back(feature);
  }
  if (features.empty()) throw Error("name at least one feature of {}", joined(featureNames()));
  return features;
}

std::vector<Sector> layOutSectors(const Settings& settings, int width) {
  const int count = settings.sectors;
  const double gap_deg = count > 1 ? settings.gap_deg : 0;
  const double sector_deg = std::min(settings.sector_deg, 360.0 / count - gap_deg);
  const int columns = std::clamp(cvRound(sector_deg * width / 360), 2, width / count);
  std::vector<Sector> sectors;
  for (int i = 0; i < count; ++i) {
    const double middle_deg = 180 + (i - (count - 1) / 2.0) * (sector_deg + gap_deg);
    sectors.push_back({std::clamp(cvRound(middle_deg * width / 360 - columns / 2.0), 0, width - columns), columns});
  }
  return sectors;
}

std::vector<float> featuresOf(const cv::Mat& image, const std::vector<Feature>& features) {
  std::vector<float> all;
  for (const Feature feature : features) {
    if (isProjection(feature)) continue;
    cv::Mat values = unscaled(image, feature);
    const double norm = cv::norm(values);
    values *= norm > 0.01 ? 1 / norm : 0;
    all.insert(all.end(), values.ptr<float>(), values.ptr<float>() + values.total());
  }
  return all;
}

cv::Mat pictureOf(std::span<const float> vector, const std::vector<Feature>& features, cv::Size size) {
  for (const Feature feature : features) {
    if (isProjection(feature)) continue;
    if (feature == Feature::kHistogram) {
      vector = vector.subspan(kHueBins + 2 * kLevelBins);
      continue;
    }
    const int channels = feature == Feature::kColour || feature == Feature::kRegions ? 3 : 1;
    cv::Mat picture(feature == Feature::kRegions ? regionsIn(size) : size, CV_32FC(channels));
    std::copy_n(vector.begin(), picture.total() * static_cast<size_t>(channels), picture.ptr<float>());
    cv::resize(withChannels(picture, 1), picture, size, 0, 0, cv::INTER_NEAREST);
    return picture;
  }
  return {};
}

}  // namespace cairn::omni
