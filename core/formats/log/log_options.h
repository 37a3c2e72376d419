#pragma once

#include "core/common/files.h"
#include "core/common/rig.h"
#include "core/common/schema.h"
#include "core/formats/text/heading.h"

namespace cairn {

/// Where a laser sits on the robot.
struct LaserMount {
  Pose pose;
  /// Then its angles run clockwise, seen from above.
  bool upside_down = false;

  /// The rig on the robot, from the rig as the laser sees it.
  [[nodiscard]] Rig carrying(Rig rig) const;
};

/// What a range log may leave unsaid.
struct LogOptions {
  enum class Unit { kAuto, kMetres, kCentimetres, kMillimetres, kInches };
  enum class Stream { kAuto, kFlaser, kRobotLaser, kRawLaser, kSonar, kRlaser, kRobotLaser2, kRawLaser2 };
  enum class Poses { kOdometry, kCorrected };

  std::string layout;
  std::string topics;
  double step_m = 0;
  double speed_m_per_s = 0;
  /// As parseHeadings() takes them.
  std::string columns;
  Unit unit = Unit::kAuto;
  /// As `X,Y,DEG`, which `upside-down` may follow.
  std::string laser_mount;
  std::string pose_file;
  std::string pose_columns;
  Stream stream = Stream::kAuto;
  Poses poses = Poses::kOdometry;
  /// As `A:B`: only the records from A up to but without B.
  std::string records;
  /// A file of saved options, for those that are left as they are here.
  std::string mapping;

  [[nodiscard]] bool replacesOdometry() const { return step_m > 0 || speed_m_per_s > 0; }
  /// For ranges whose column states no unit.
  [[nodiscard]] Scale rangeScale() const;
  /// Nothing if none is given. Throws Error.
  [[nodiscard]] std::optional<LaserMount> laserMount() const;
  /// A relative name is looked for beside the log first, so that one mapping serves many runs.
  [[nodiscard]] Path poseFileFor(const Path& log) const;

  /// Only those that are not at their default.
  [[nodiscard]] Values changes() const;
  /// Checked, and with the mapping file's options filled in.
  [[nodiscard]] Result<LogOptions> resolved() const;
  [[nodiscard]] Result<void> saveAsMapping(const Path& path) const;

  static const Schema<LogOptions>& schema();
  bool operator==(const LogOptions&) const = default;
};

}  // namespace cairn
