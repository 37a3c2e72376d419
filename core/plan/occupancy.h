#pragma once

#include <opencv2/core/mat.hpp>

#include "core/common/progress.h"
#include "core/plan/placed_path.h"
#include "core/plan/settings.h"

namespace cairn::plan {

/// The greys of a ROS map.
enum Occupancy : uint8_t { kOccupied = 0, kUnknown = 205, kFree = 254 };

struct Grid {
  /// A byte of Occupancy for each pixel.
  cv::Mat cells;
  Frame frame;
};

struct PosedRun {
  RangeLog log;
  /// For its first records, or all.
  std::vector<Pose> poses;
  /// The width of its beams, if they are wide.
  double beam_rad = 0;

  static PosedRun along(const PlacedPath& path);
};

/// Walls where readings end, and floor where they pass. It is only as true as the poses are.
[[nodiscard]] Result<Grid> drawGrid(const std::vector<PosedRun>& runs, const Settings& settings,
                                    const Progress& progress = {});
[[nodiscard]] Result<Grid> drawGrid(const PlacedPath& path, const Settings& settings, const Progress& progress = {});

}  // namespace cairn::plan
