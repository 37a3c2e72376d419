#pragma once

#include "app/experiments/locate/contests.h"
#include "core/common/random.h"
#include "core/common/table.h"
#include "core/locate/weights.h"

namespace cairn::locate {

/// Where fitting starts.
Weights randomWeights(Random& random);
/// The weights under which the belief most often names the true place, and names none when that is taken off the map.
/// They minimise the cross-entropy of both answers, by Adam with weight decay.
Weights fitWeights(std::vector<const Contest*> contests, uint64_t seed, const Progress& progress);

/// The contests of each building.
using Buildings = std::vector<std::vector<Contest>>;

/// The text of core/locate/fitted_weights.cpp, from every building.
std::string fittedSource(const Buildings& buildings, uint64_t seed, const Progress& progress);
/// How each building fares under weights that were fitted on the others.
Table scoresLeftOut(const Buildings& buildings, uint64_t seed, const Progress& progress);

}  // namespace cairn::locate
