#pragma once

#include "core/common/range_log.h"
#include "core/common/wall_follower.h"
#include "core/sim/sonar.h"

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

/// A simulated robot that follows the wall along a world's route. Its odometry starts at zero and drifts.
class CorridorDrive {
 public:
  CorridorDrive(World world, Rig rig, const DriveOptions& options);

  /// Appends the next record to the log; false at the end of the route.
  bool readRecord();
  [[nodiscard]] const RangeLog& log() const { return log_; }
  /// Where the robot really was, for each record, in the world's frame.
  [[nodiscard]] const Column<Pose>& truePoses() const { return true_poses_; }

  /// Drives to the end of the route.
  const RangeLog& finish();

 private:
  RangeLog log_;
  World world_;
  DriveOptions options_;
  Random random_;
  WallFollower follower_;
  Pose truth_;
  Pose odometry_;
  Column<Pose> true_poses_;
  double scale_;
  double veer_rad_per_m_;
  double turn_rad_ = 0;
};

}  // namespace cairn::sim
