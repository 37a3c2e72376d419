#pragma once

#include "core/matching/scan_odometry.h"
#include "devices/lidar/sweep.h"
#include "devices/robot/telemetry.h"

namespace cairn::devices::lidar {

/// The motion of a carrier that has no odometry, from its sweeps alone.
class ScanMotion {
 public:
  ScanMotion(const Rig& rig, const Mounting& mounting) : mounting_(mounting), odometry_(rig) {}

  /// The sweep's readings, freed of the smear of that motion.
  std::vector<float> take(const Sweep& sweep);

  /// At the middle of the last sweep.
  [[nodiscard]] Telemetry telemetry() const;
  [[nodiscard]] bool isTracking() const { return odometry_.isTracking(); }

 private:
  Mounting mounting_;
  matching::ScanOdometry odometry_;
  Pose pose_;
  Pose motion_per_s_;
  double time_s_ = kNever;
};

}  // namespace cairn::devices::lidar
