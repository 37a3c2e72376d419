#include "devices/lidar/scan_motion.h"

namespace cairn::devices::lidar {

std::vector<float> ScanMotion::take(const Sweep& sweep) {
  // A sweep is taken to move as the last did. An error in that bends it about its middle, and leaves its pose alone.
  std::vector<float> ranges_m = deskewed(sweep, mounting_, motion_per_s_);
  const Pose pose = odometry_.take(ranges_m);
  const Pose step = pose_.toInner(pose);
  const double turns = std::max(1.0, std::round((sweep.middle_s - time_s_) / sweep.period_s));
  const double per_s = odometry_.isTracking() ? 1 / (turns * sweep.period_s) : 0;
  motion_per_s_ = {per_s * rotated(step.position, -step.heading_rad / 2), per_s * step.heading_rad};
  pose_ = pose;
  time_s_ = sweep.middle_s;
  return ranges_m;
}

Telemetry ScanMotion::telemetry() const {
  return {.odometry = pose_, .velocity = {motion_per_s_.position.x_m, motion_per_s_.heading_rad}};
}

}  // namespace cairn::devices::lidar
