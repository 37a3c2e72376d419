#pragma once

#include "core/locate/plan_fit.h"
#include "core/plan/anchors.h"

// Between a fit and what a project keeps of it.
namespace cairn::locate {

/// The start, the pins, and the beginning of each stretch that was placed before.
std::vector<Clue> cluesOf(const plan::Anchors& anchors, const plan::Frame& frame);
/// The track of the located records, and the stretches between them.
plan::Anchors anchorsOf(const RangeLog& log, const std::vector<Estimate>& estimates, const plan::Frame& frame);

}  // namespace cairn::locate
