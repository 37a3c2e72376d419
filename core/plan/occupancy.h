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

/// A picture moved rigidly. `from` gives the old place of each new one. A map's cells keep their three greys and its
/// walls get no gaps; any other picture is interpolated, and has white around it.
cv::Mat resampled(const cv::Mat& picture, cv::Size size, const std::function<Pixel(Pixel)>& from, bool is_map);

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
