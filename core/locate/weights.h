#pragma once

#include "core/locate/range_map.h"

namespace cairn::locate {

/// A small perceptron that turns the features of a reading's beams into the logarithm of a likelihood ratio. One layer
/// reads each beam alone, and a second reads the mean of that over the reading.
struct Weights {
  static constexpr size_t kUnits = 16;
  using Units = std::array<float, kUnits>;

  /// All of them in the order below, for std::bit_cast.
  using Flat = std::array<float, (Features().size() + kUnits + 4) * kUnits + 2>;

  /// One for each feature, and then the bias.
  std::array<Units, Features().size() + 1> beam{};
  /// One for each unit of the first layer, and then the bias.
  std::array<Units, kUnits + 1> reading{};
  /// The ratio is a weighted sum of both layers and of 1.
  Units of_beam{};
  Units of_reading{};
  float constant = 0;
  /// The share of its look-alikes' ratio that is taken off a place's, from 0 to 1.
  float lookalike_discount = 0;

  [[nodiscard]] double logRatioPerM(const Comparison& comparison) const;
  /// Adds to `slope` how that changes with each weight, times `factor`.
  void addSlope(const Comparison& comparison, float factor, Weights& slope) const;
};

extern const Weights kLaserOnPlan;
extern const Weights kSonarOnPlan;
extern const Weights kLaserOnRoute;
extern const Weights kSonarOnRoute;

inline const Weights& laserWeights(MapSource source) { return isRoute(source) ? kLaserOnRoute : kLaserOnPlan; }

/// A route that a laser taught holds no pulses, so to sonars it is a plan.
inline const Weights& sonarWeights(MapSource source) {
  return source == MapSource::kSonarRoute ? kSonarOnRoute : kSonarOnPlan;
}

}  // namespace cairn::locate
