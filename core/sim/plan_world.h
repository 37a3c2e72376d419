#pragma once

#include "core/plan/mark.h"
#include "core/plan/occupancy.h"
#include "core/sim/world.h"

namespace cairn::sim {

/// The walls of a plan, in the plan's frame. Unknown floor is open. It starts at the roomiest place
/// on the largest stretch of free floor. Throws Error if there is no free floor.
World worldOf(const plan::Grid& grid, std::string title = {});

/// The world as a robot would map it: what cannot be reached from the start is unknown.
plan::Grid planOf(const World& world);
/// Its named places.
std::vector<plan::Mark> marksOf(const World& world, const plan::Frame& frame);

}  // namespace cairn::sim
