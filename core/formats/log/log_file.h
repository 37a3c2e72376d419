#pragma once

#include "core/common/progress.h"
#include "core/common/range_log.h"
#include "core/common/table.h"
#include "core/formats/log/log_options.h"

namespace cairn {

/// Where the robot was on its ROS map.
struct MapPose {
  size_t record = 0;
  Pose pose;
};

struct LoadedLog {
  RangeLog log;
  /// What the user should know about how the file was read, such as where it was cut short.
  std::vector<std::string> notes;
  /// About every half metre; empty unless a bag has a `map` frame.
  std::vector<MapPose> map_poses;
};

/// Reads a ROS bag, a CARMEN log or a table, plain or packed; the content tells which. A recording's folder will do.
[[nodiscard]] Result<LoadedLog> loadLog(const Path& path, const LogOptions& options = {},
                                        const Progress& progress = {});

/// The table in a recording's folder; any other path as it is.
Path logFileIn(const Path& path);

/// What to call a log: its file, or the folder of a ROS 2 bag or a recording.
std::string nameOfLog(const Path& path);

/// The plain table that loadLog() reads, with each sensor's bearing in its name.
Table toTable(const RangeLog& log);

/// Writes the plain table, and beside it the file that describes the rig.
[[nodiscard]] Result<void> saveLog(const RangeLog& log, const Path& path);

}  // namespace cairn
