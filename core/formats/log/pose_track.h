#pragma once

#include <deque>

#include "core/common/odometer.h"

namespace cairn {

struct TimedPose {
  double time_s = 0;
  Pose pose;
};

/// At `share` of the way, turning the shorter way round.
inline Pose poseBetween(const Pose& from, const Pose& to, double share) {
  return {from.position + share * (to.position - from.position),
          wrapped(from.heading_rad + share * wrapped(to.heading_rad - from.heading_rad))};
}

/// Odometry that is recorded apart from the readings, to be joined with them by time.
class PoseTrack {
 public:
  /// A pose for the latest time replaces that pose. One for an earlier time is ignored.
  void append(const TimedPose& timed);
  void keepOnly(size_t latest_poses);

  [[nodiscard]] bool empty() const { return poses_.empty(); }
  /// These need a pose.
  [[nodiscard]] double firstTimeS() const { return poses_.front().time_s; }
  [[nodiscard]] double lastTimeS() const { return poses_.back().time_s; }
  /// The usual time from one pose to the next.
  [[nodiscard]] double intervalS() const { return interval_s_; }

  /// Interpolated, but never across a jump. Nothing before the first pose, after the last, and in a gap.
  [[nodiscard]] std::optional<Pose> at(double time_s) const;
  /// Whether the time lies between the first pose and the last.
  [[nodiscard]] bool spans(double time_s) const {
    return poses_.size() > 1 && time_s >= firstTimeS() && time_s <= lastTimeS();
  }

 private:
  struct Entry {
    double time_s;
    Pose pose;
    bool after_jump;
  };

  std::deque<Entry> poses_;
  Odometer odometer_;
  double interval_s_ = 0;
};

}  // namespace cairn
