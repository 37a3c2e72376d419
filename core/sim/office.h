#pragma once

#include "core/sim/scene.h"

namespace cairn::sim {

/// A furnished room of 7 x 7 m: desks with monitors, shelves with books and boxes, cabinets and a chair. The seed
/// arranges the small things and decides every colour.
Scene office(uint64_t seed = 1);

/// Near the middle of one wall, facing the room.
inline constexpr Pose kOfficeStand{{0.9, 3.5}, 0};

}  // namespace cairn::sim
