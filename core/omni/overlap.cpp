#include "core/omni/overlap.h"

#include <algorithm>
#include <limits>

#include "core/common/parallel.h"

namespace cairn::omni {
namespace {

/// Whether equation 6 holds for all images from `first` to `last`, given that it does without the last.
/// `nearest` holds each image's distance to the nearest one that is not its neighbour, and is kept up to date.
bool staysUnambiguous(size_t first, size_t last, const FeatureDistance& distance, const std::vector<double>& steps,
                      std::vector<double>& nearest) {
  for (size_t other = first; other + 1 < last; ++other) {
    const double apart = distance(other, last);
    nearest[other] = std::min(nearest[other], apart);
    nearest[last] = std::min(nearest[last], apart);
  }
  for (size_t i = first; i <= last; ++i) {
    if (nearest[i] < std::max(i > first ? steps[i - 1] : 0, i < last ? steps[i] : 0)) return false;
  }
  return true;
}

std::vector<double> stepsOf(size_t count, const FeatureDistance& distance) {
  std::vector<double> steps;
  for (size_t i = 0; i + 1 < count; ++i) steps.push_back(distance(i, i + 1));
  return steps;
}

}  // namespace

double Overlap::total() const {
  double sum = 0;
  for (size_t i = 0; i < radii.size(); ++i) sum += relative(i);
  return sum;
}

Overlap overlapOf(size_t count, const FeatureDistance& distance, const Progress& progress) {
  const std::vector<double> steps = stepsOf(count, distance);
  Overlap overlap{std::vector<double>(count), std::vector<double>(count)};
  parallelFor(count, progress, [&](size_t i, const Progress&) {
    const double radius = std::max(i > 0 ? steps[i - 1] : 0, i + 1 < count ? steps[i] : 0);
    overlap.radii[i] = radius;
    for (size_t j = 0; j < count; ++j) {
      if (j + 1 < i || j > i + 1) overlap.ambiguities[i] += std::max(0.0, radius - distance(i, j));
    }
  });
  return overlap;
}

std::vector<size_t> cutAtOverlap(size_t count, const FeatureDistance& distance, size_t longest,
                                 const Progress& progress) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const std::vector<double> steps = stepsOf(count, distance);
  std::vector<double> nearest(count, kFar);
  std::vector<size_t> firsts{0};
  for (size_t last = 2; last < count; ++last) {
    progress.report(static_cast<double>(last) / static_cast<double>(count));
    if (last - firsts.back() < longest && staysUnambiguous(firsts.back(), last, distance, steps, nearest)) continue;
    firsts.push_back(last - 1);
    nearest[last - 1] = nearest[last] = kFar;
  }
  return firsts;
}

}  // namespace cairn::omni
