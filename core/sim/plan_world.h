#pragma once

#include "core/plan/occupancy.h"
#include "core/sim/world.h"

namespace cairn::sim {

/// The occupied cells of a plan as walls, in the plan's frame. Unknown floor is open. It starts at the roomiest place
/// on the largest stretch of free floor. Throws Error if there is no free floor.
World worldOf(const plan::Grid& grid, std::string title = {});

}  // namespace cairn::sim
