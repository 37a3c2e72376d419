#pragma once

#include "core/formats/log/log_options.h"
#include "core/formats/log/pose_track.h"

namespace cairn {

/// Gives headings to positions that have none: the robot is taken to face the way it moves.
class Course {
 public:
  Pose through(Point position);

 private:
  std::optional<Pose> last_;
};

/// A log's odometry from a table of its own, never empty.
struct PoseTable {
  Path path;
  PoseTrack track;
  bool has_headings = false;

  /// Reads the pose file of `options`. Throws Error.
  static PoseTable read(const Path& log, const LogOptions& options);
};

}  // namespace cairn
