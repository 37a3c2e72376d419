#pragma once

#include "core/formats/log/log_file.h"
#include "core/formats/log/pose_gaps.h"
#include "core/formats/log/unit_check.h"

namespace cairn {

/// What a file tells about the robot's way.
enum class OdometryKind { kNone, kPoses, kDistances };

/// Where and when a record was taken.
struct Stamp {
  /// A distance is carried as x.
  std::optional<Pose> pose;
  double time_s = kNoTime;
};

/// Whether a log was refused only for want of a step or a speed.
bool isForWantOfOdometry(const Error& error);

/// The one way from any file's records to a log, and so the one place where logs are checked and repaired. It repairs
/// only what the data proves, and notes each repair. Throws Error, which names neither file nor place.
class LogBuilder {
 public:
  LogBuilder(Rig rig, OdometryKind odometry, const LogOptions& options);

  [[nodiscard]] bool isFull() const { return log_.size() == room_; }
  /// When it is full, `share_read` of the file tells how large the log will be.
  void append(std::span<const float> ranges_m, const Stamp& stamp, double share_read);
  /// Takes odometry that comes between records.
  void pass(const Stamp& stamp);
  /// So far, and not yet repaired.
  [[nodiscard]] const RangeLog& log() const { return log_; }

  /// Needs a record.
  LoadedLog finish(const Progress& progress);

 private:
  void makeRoom(double share_read);
  double steadyDistanceM(double time_s);

  RangeLog log_;
  OdometryKind odometry_;
  double step_m_;
  double speed_m_per_s_;
  UnitCheck unit_check_;
  double latest_time_s_ = kNoTime;
  size_t room_ = 0;
  std::optional<TimedPose> last_known_;
  std::vector<PoseGap> gaps_;
  bool in_gap_ = false;
};

}  // namespace cairn
