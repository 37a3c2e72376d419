#pragma once

#include <span>

#include "core/common/rig.h"

namespace cairn {

/// Steers along the wall on the right, at the distance at which it was first seen. It holds its course past doors,
/// recesses and side corridors.
class WallFollower {
 public:
  explicit WallFollower(const Rig& rig);

  /// Takes the readings after `step_m` of travel and a turn of `turn_rad`, both by odometry.
  /// Returns the curvature to drive next, in radians a metre.
  double steer(std::span<const float> ranges_m, double step_m, double turn_rad);

 private:
  std::vector<size_t> right_sensors_;
  std::vector<Sensor> sensors_;
  double wanted_m_ = 0;
  /// Estimates: how far the robot is left of where it should be, and how far it is turned away from the wall.
  double offset_m_ = 0;
  double angle_rad_ = 0;
};

}  // namespace cairn
