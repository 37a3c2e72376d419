#include "core/sim/corridor_drive.h"

namespace cairn::sim {

CorridorDrive::CorridorDrive(const World& world, const Rig& rig, const DriveOptions& options)
    : route_m_(world.route_m),
      speed_m_per_s_(options.speed_m_per_s),
      period_s_(options.period_s),
      vehicle_(world, rig,
               {.seed = options.seed,
                .drift = {options.scale_error, options.veer_rad_per_m, options.heading_noise_rad_per_root_m},
                .start_spread_m = options.start_spread_m,
                .start_spread_rad = options.start_spread_rad,
                .acceleration_m_per_s2 = std::numeric_limits<double>::infinity(),
                .faults = options.sonar}),
      log_(vehicle_.rig()),
      follower_(rig) {}

bool CorridorDrive::readRecord() {
  const double step_m = speed_m_per_s_ * period_s_;
  const auto record = static_cast<double>(log_.size());
  if (record * step_m > route_m_) return false;
  const std::vector<float> ranges_m = vehicle_.sense();
  log_.append(ranges_m, vehicle_.odometry(), std::round(record * period_s_ * 1e6) / 1e6);
  true_poses_.append(vehicle_.truth());
  turn_rad_ = step_m * follower_.steer(ranges_m, step_m, turn_rad_);
  vehicle_.step({speed_m_per_s_, turn_rad_ / period_s_}, period_s_);
  return true;
}

const RangeLog& CorridorDrive::finish() {
  while (readRecord()) continue;
  return log_;
}

}  // namespace cairn::sim
