#pragma once

#include "core/common/range_log.h"
#include "core/navigate/wall_follower.h"
#include "core/sim/vehicle.h"

namespace cairn::sim {

struct DriveOptions {
  uint64_t seed = 1;
  double speed_m_per_s = 0.4;
  double period_s = 0.1;
  /// Deviations of how carefully the robot is set down at the start.
  double start_spread_m = 0.03;
  double start_spread_rad = radians(1);
  /// Deviations of the odometry's faults: two that hold for a whole run, and a random walk of its heading.
  double scale_error = 0.005;
  double veer_rad_per_m = 0.002;
  double heading_noise_rad_per_root_m = 0.004;
  SonarFaults sonar;
};

/// Drives a Vehicle along the wall of a world's route, and logs it.
class CorridorDrive {
 public:
  CorridorDrive(const World& world, const Rig& rig, const DriveOptions& options);

  /// Appends the next record to the log; false at the end of the route.
  bool readRecord();
  [[nodiscard]] const RangeLog& log() const { return log_; }
  [[nodiscard]] const Vehicle& vehicle() const { return vehicle_; }
  /// Where the robot really was, for each record, in the world's frame.
  [[nodiscard]] const Column<Pose>& truePoses() const { return true_poses_; }

  /// Drives to the end of the route.
  const RangeLog& finish();

 private:
  double route_m_;
  double speed_m_per_s_;
  double period_s_;
  Vehicle vehicle_;
  RangeLog log_;
  WallFollower follower_;
  Column<Pose> true_poses_;
  double turn_rad_ = 0;
};

}  // namespace cairn::sim
