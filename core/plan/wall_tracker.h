#pragma once

#include "core/common/progress.h"
#include "core/plan/placed_path.h"
#include "core/plan/wall_map.h"

namespace cairn::plan {

/// A record's pose on a WallMap, and what its readings say of that.
struct Sighting : Knot {
  int echoes = 0;
  /// The others end short of any wall, as on furniture, and so say nothing.
  int on_walls = 0;
  int through_walls = 0;
};

/// Readings beyond this are too few and too coarse to place a robot by.
inline constexpr double kFarthestEchoM = 8;

/// Follows records [first, end) along the walls with a particle filter, from guesses at the first one's pose. It ends
/// early, at the last place where they agreed, if readings and walls cease to.
std::vector<Sighting> followWalls(const RangeLog& log, const WallMap& walls, size_t first, size_t end,
                                  const std::vector<Pose>& guesses, const Progress& progress);

}  // namespace cairn::plan
