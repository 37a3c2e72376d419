#pragma once

#include "core/common/progress.h"
#include "core/plan/placed_path.h"
#include "core/plan/wall_map.h"

namespace cairn::plan {

struct WallFit {
  Anchors anchors;
  /// The last pinned record, if readings and walls cease to agree there and the run goes on by odometry alone.
  std::optional<size_t> lost_at;
};

/// Adds a pin about each metre, where the run's readings put it on the walls. It goes on from each of the given
/// anchors, and keeps their pins; with none, it searches the whole plan for the start. Fails if it can add nothing.
[[nodiscard]] Result<WallFit> fitToWalls(const RangeLog& log, const WallMap& walls, const Anchors& given,
                                         const Progress& progress = {});

}  // namespace cairn::plan
