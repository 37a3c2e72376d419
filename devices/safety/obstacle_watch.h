#pragma once

#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// Judges from the range sensors whether automatic motion may go on.
class ObstacleWatch {
 public:
  enum class Way { kClear, kBlocked, kUnseen };

  /// Older readings prove nothing.
  static constexpr double kFreshS = 1.0;

  /// Sees nothing, in any direction.
  ObstacleWatch() = default;
  /// A reading may be `delay_s` old when it arrives.
  ObstacleWatch(Rig rig, const Body& body, double delay_s);

  void observe(const Readings& readings, const Pose& odometry);
  [[nodiscard]] Way judge(const Velocity& velocity, const Pose& odometry, double now_s) const;
  /// The speed from which the robot can still stop within the reach of its sensors.
  [[nodiscard]] double safeSpeedMPerS() const;

 private:
  /// The last thing that a sensor saw, and where the sensor then was by odometry.
  struct Echo {
    Pose sensor;
    double range_m = 0;
    double time_s = kNever;
  };

  [[nodiscard]] bool sees(double direction_rad, double now_s) const;
  [[nodiscard]] bool stillCounts(size_t sensor, double now_s) const;
  [[nodiscard]] std::vector<Point> obstacles(const Pose& odometry, double now_s) const;
  [[nodiscard]] double clearanceM() const;

  Rig rig_;
  Body body_;
  double reaction_s_ = 0;
  Readings readings_;
  std::vector<Echo> echoes_;
};

}  // namespace cairn::devices
