#pragma once

#include <algorithm>
#include <string>

#include "core/common/range_log.h"

namespace cairn {

struct Velocity {
  double forward_m_per_s = 0;
  double turn_rad_per_s = 0;
  /// Of a turret, against the direction of travel. Only the Nomad 200 has one.
  double turret_rad_per_s = 0;

  [[nodiscard]] bool isZero() const { return *this == Velocity(); }
  bool operator==(const Velocity&) const = default;
};

/// Where a robot at `pose` is after driving at `velocity` for a short while.
inline Pose movedOn(const Pose& pose, const Velocity& velocity, double duration_s) {
  const double turn_rad = velocity.turn_rad_per_s * duration_s;
  return pose.toOuter(Pose{velocity.forward_m_per_s * duration_s * unitVector(turn_rad / 2), turn_rad});
}

/// A robot's outline about the point that it turns on: a rectangle with rounded corners, or a circle.
struct Body {
  double front_m = 0;
  double back_m = 0;
  double half_width_m = 0;
  double corner_m = 0;

  static constexpr Body round(double radius_m) { return {radius_m, radius_m, radius_m, radius_m}; }
  [[nodiscard]] bool isRound() const { return *this == round(corner_m); }

  /// From the outline to a point in the robot's frame; negative inside.
  [[nodiscard]] double gapM(Point point) const {
    const double along_m = std::max(point.x_m - front_m, -point.x_m - back_m) + corner_m;
    const double across_m = std::abs(point.y_m) - half_width_m + corner_m;
    const double outside_m = length({std::max(along_m, 0.0), std::max(across_m, 0.0)});
    return outside_m + std::min(std::max(along_m, across_m), 0.0) - corner_m;
  }

  bool operator==(const Body&) const = default;
};

/// What a pilot knows at one moment.
struct Situation {
  /// The run so far; never empty. It may have grown by any number of records since the last call, or by none.
  RangeLog log;
  Pose odometry;
  double time_s = 0;
  Body body;
  /// The fastest that the guard lets pass.
  Velocity limit;
  /// The guard is holding back what the pilot last proposed, as something is in the way.
  bool is_held = false;
};

struct Steering {
  enum class Action { kNone, kSample, kPicture };

  Velocity velocity;
  /// To be done once, here.
  Action action = Action::kNone;
  /// Not empty once the pilot has finished or given up: why, in words for the user.
  std::string ending;
  /// The ending is a failure, as of a pilot that is lost.
  bool gave_up = false;
  /// What the pilot is doing and why, in words for the user; may be empty.
  std::string status;
};

/// A source of automatic motion. It only proposes: the safety guard stands between it and the robot.
class Pilot {
 public:
  virtual ~Pilot() = default;

  /// Called about 20 times a second. It must return at once: a robot whose pilot lags is stopped.
  virtual Steering steer(const Situation& situation) = 0;
  /// Otherwise its drive ends when the guard has held it for a moment.
  [[nodiscard]] virtual bool avoidsObstacles() const { return false; }
};

}  // namespace cairn
