#pragma once

#include <complex>
#include <vector>

#include "core/common/geometry.h"

// What the edges of a ring and those of a laser have in common.
namespace cairn::range {

/// Rates a step in the distance to whatever lies beside the path, from 0 to 1.
struct EdgeMeasure {
  /// Added to a distance before a step is compared with it, so that the robot's weaving counts for little near a wall.
  float softening_m = 0;
  /// The step that earns half, as a share of the nearer distance. How far a beam sees through a door is chance.
  float half_step = 0;
  /// An edge this far away counts half, since a small error of heading moves it far along the path.
  float half_distance_m = 0;

  float operator()(float before_m, float after_m) const {
    const float near_m = std::min(before_m, after_m);
    const float step_m = std::abs(after_m - before_m);
    return step_m * half_distance_m / ((step_m + half_step * (near_m + softening_m)) * (half_distance_m + near_m));
  }
};

/// A wall's direction as a unit vector at four times its angle. Walls that meet at right angles then agree, and can
/// be averaged.
inline std::complex<double> wallVote(Point along) {
  const std::complex<double> direction(along.x_m, along.y_m);
  const std::complex<double> doubled = direction * direction / std::norm(direction);
  return doubled * doubled;
}

/// Of the four directions that a sum of such votes stands for, the one nearest to zero.
inline double wallDirection(std::complex<double> votes) { return std::arg(votes) / 4; }

/// Gaussian weights that add up to one, reaching two deviations to either side of the middle.
inline std::vector<float> bellWeights(double deviation) {
  const auto radius = static_cast<int>(std::lround(2 * deviation));
  std::vector<float> weights;
  float sum = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    sum += weights.emplace_back(static_cast<float>(std::exp(-0.5 * offset * offset / (deviation * deviation))));
  }
  for (float& weight : weights) weight /= sum;
  return weights;
}

}  // namespace cairn::range
