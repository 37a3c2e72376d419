#pragma once

#include "core/plan/occupancy.h"
#include "core/sim/world.h"

namespace cairn::plan {

/// A simulated world's walls as a plan.
Grid gridOf(const sim::World& world);

/// The start and a few pins of a simulated run, as a careful person would set them.
Anchors trueAnchors(const Column<Pose>& truth, const Frame& frame);

}  // namespace cairn::plan
