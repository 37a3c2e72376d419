#pragma once

#include "app/experiments/locate/contests.h"
#include "core/common/table.h"
#include "core/locate/weights.h"

namespace cairn::locate {

/// The weights under which the belief most often names the true place, and names none when that is taken off the map:
/// a multinomial logistic regression, with a small ridge. A feature that speaks plainly for or against keeps its sign.
Weights fitWeights(const std::vector<const Contest*>& contests);

/// Of the contests of each building.
struct WeightReport {
  /// The lines of core/locate/weights.cpp.
  std::string source;
  /// For each building, under weights that were fitted on the others.
  Table scores;
};
WeightReport reportWeights(const std::vector<std::vector<Contest>>& buildings);

}  // namespace cairn::locate
