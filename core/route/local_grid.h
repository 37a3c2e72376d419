#pragma once

#include "core/locate/wall_grid.h"

namespace cairn::route {

inline constexpr double kLocalCellM = 0.0625;

/// The walls and floor that some readings show. The rays are told in `frame`.
locate::WallGrid localGridOf(const std::vector<matching::Ray>& rays, const matching::Beams& beams, const Pose& frame);

}  // namespace cairn::route
