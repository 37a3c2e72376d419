#pragma once

#include <functional>
#include <vector>

#include "core/common/progress.h"

// The paper's overlap measure, for images in the order of travel.
namespace cairn::omni {

/// Equation 4: the distance between the features of two images. It is called from many threads.
using FeatureDistance = std::function<double(size_t, size_t)>;

struct Overlap {
  /// Equation 5: r(i), the distance to the farther neighbour.
  std::vector<double> radii;
  /// Equations 7 and 8: A(i), how far all other images reach into that radius.
  std::vector<double> ambiguities;

  /// A(i) / r(i); zero where the robot stood still.
  [[nodiscard]] double relative(size_t index) const { return radii[index] > 0 ? ambiguities[index] / radii[index] : 0; }
  /// Equation 9. Zero for a feature that meets equation 6 everywhere.
  [[nodiscard]] double total() const;
};

Overlap overlapOf(size_t count, const FeatureDistance& distance, const Progress& progress = {});

/// The first image of each stretch, where each is as long as it can be without any overlap inside it, up to `longest`.
/// A stretch also holds the first image of the next, so that no place lies between two.
std::vector<size_t> cutAtOverlap(size_t count, const FeatureDistance& distance, size_t longest,
                                 const Progress& progress = {});

}  // namespace cairn::omni
