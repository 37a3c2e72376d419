#pragma once

#include "core/common/range_log.h"
#include "core/formats/log/log_options.h"

namespace cairn {

/// What a record says about where and when it was taken.
struct Stamp {
  std::optional<Pose> pose;
  std::optional<double> distance_m;
  double time_s = kNoTime;
};

/// Whether a log was refused only for want of a step or a speed.
bool isForWantOfOdometry(const Error& error);

/// The one way from any file's records to a log: it keeps the limits, and puts a step or a speed in place of odometry.
class LogBuilder {
 public:
  LogBuilder(Rig rig, const LogOptions& options)
      : log_(std::move(rig)), step_m_(options.step_m), speed_m_per_s_(options.speed_m_per_s) {}

  /// `share_read` of the file tells how large the log will be. A failure names neither file nor place.
  [[nodiscard]] Result<void> append(std::span<const float> ranges_m, const Stamp& stamp, double share_read);
  [[nodiscard]] const RangeLog& log() const { return log_; }

 private:
  void makeRoom(double share_read);
  double steadyDistanceM(double time_s);

  RangeLog log_;
  double step_m_;
  double speed_m_per_s_;
  double latest_time_s_ = kNoTime;
  size_t room_ = 0;
};

}  // namespace cairn
