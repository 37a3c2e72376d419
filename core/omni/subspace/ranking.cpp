#include "core/omni/subspace/ranking.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/hal.hpp>

#include "core/common/parallel.h"
#include "core/omni/subspace/describer.h"

namespace cairn::omni {
namespace {

/// The measure compares every view with every other.
constexpr size_t kMostRankedViews = 3000;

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
  choices.insert(choices.end(), {"intensity+edges", "colour+histogram", "edges+orf"});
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
      // A projection that had learned every view would be flattered.
      const Describer describer(parseFeatures(choice), {0, views[0].panorama.cols}, views, 2, settings, own);
      cv::Mat1f rows;
      for (const View& view : views) rows.push_back(describer.of(view.panorama));
      const cv::Mat1f distances = distancesBetween(rows, own);
      const auto distance = [&](size_t i, size_t j) { return distances(static_cast<int>(i), static_cast<int>(j)); };
      ranked.push_back({choice, overlapOf(views.size(), distance)});
    }
    std::ranges::stable_sort(ranked, {}, [](const RankedFeature& feature) { return feature.overlap.total(); });
    return ranked;
  });
}

}  // namespace cairn::omni
