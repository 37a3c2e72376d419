#pragma once

#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// Judges from the range sensors how fast automatic motion may go on.
class ObstacleWatch {
 public:
  /// Older readings prove nothing.
  static constexpr double kFreshS = 1.0;

  /// Sees nothing, in any direction.
  ObstacleWatch() = default;
  /// A reading may be `delay_s` old when the robot sends it. The robot goes on for `roll_s` after its last command.
  ObstacleWatch(Rig rig, const Body& body, double delay_s, double roll_s);

  /// For more sensors on the same robot.
  [[nodiscard]] ObstacleWatch with(Rig rig) const;
  [[nodiscard]] const Rig& rig() const { return rig_; }

  /// The new ones among the readings were `age_s` old when they came.
  void observe(const Readings& readings, const Pose& odometry, double age_s);
  /// Whether fresh sensors look where this motion leads.
  [[nodiscard]] bool sees(const Velocity& velocity, double now_s) const;
  /// The share of `velocity` from which the robot stops in time even if no later command reaches it, given that what
  /// is known of it is `age_s` old.
  [[nodiscard]] double safeShare(const Velocity& velocity, const Pose& odometry, double age_s, double now_s) const;
  /// The speed of the robot, or of its sides if it turns faster than it drives.
  [[nodiscard]] double paceMPerS(const Velocity& velocity) const;
  /// The speed from which the robot can still stop within the reach of its sensors.
  [[nodiscard]] double safeSpeedMPerS(double age_s) const;

 private:
  /// The last thing that a sensor saw, and where the sensor then was by odometry.
  struct Echo {
    Pose sensor;
    double range_m = 0;
    double time_s = kNever;
  };

  [[nodiscard]] bool seesToward(double direction_rad, double now_s) const;
  [[nodiscard]] bool stillCounts(size_t sensor, double now_s) const;
  [[nodiscard]] std::vector<Point> obstacles(const Pose& odometry, double now_s) const;
  [[nodiscard]] double freeTimeS(const Velocity& velocity, const std::vector<Point>& points, double most_s) const;
  [[nodiscard]] double speedWithin(double free_m, double age_s) const;
  [[nodiscard]] double clearanceM() const;

  Rig rig_;
  Body body_;
  /// From a reading to the brakes' biting, if the link is prompt and then fails.
  double reaction_s_ = 0;
  Readings readings_;
  std::vector<double> taken_s_;
  std::vector<Echo> echoes_;
};

}  // namespace cairn::devices
