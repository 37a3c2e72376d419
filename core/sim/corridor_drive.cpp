#include "core/sim/corridor_drive.h"

namespace cairn::sim {
namespace {

Pose advanced(const Pose& pose, double step_m, double turn_rad) {
  return pose.toOuter(Pose{step_m * unitVector(turn_rad / 2), turn_rad});
}

}  // namespace

CorridorDrive::CorridorDrive(World world, Rig rig, const DriveOptions& options)
    : world_(std::move(world)),
      options_(options),
      random_(options.seed),
      follower_(rig),
      truth_(world_.start.toOuter(Pose{{random_.normal(options.start_spread_m), random_.normal(options.start_spread_m)},
                                       random_.normal(options.start_spread_rad)})),
      scale_(1 + random_.normal(options.scale_error)),
      veer_rad_per_m_(random_.normal(options.veer_rad_per_m)) {
  rig.simulated = true;
  log_ = RangeLog(std::move(rig));
}

bool CorridorDrive::readRecord() {
  const double step_m = options_.speed_m_per_s * options_.period_s;
  const auto record = static_cast<double>(log_.size());
  if (record * step_m > world_.route_m) return false;
  const auto ranges_m = ping(world_, log_.rig(), truth_, options_.sonar, random_);
  log_.append(ranges_m, odometry_, std::round(record * options_.period_s * 1e6) / 1e6);
  true_poses_.append(truth_);

  turn_rad_ = step_m * follower_.steer(ranges_m, step_m, turn_rad_);
  const double slip_rad =
      veer_rad_per_m_ * step_m + random_.normal(options_.heading_noise_rad_per_root_m * std::sqrt(step_m));
  odometry_ = advanced(odometry_, step_m, turn_rad_);
  truth_ = advanced(truth_, scale_ * step_m, turn_rad_ + slip_rad);
  return true;
}

const RangeLog& CorridorDrive::finish() {
  while (readRecord()) continue;
  return log_;
}

}  // namespace cairn::sim
