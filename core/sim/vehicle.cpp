#include "core/sim/vehicle.h"

#include <algorithm>

namespace cairn::sim {

Vehicle::Vehicle(Surroundings surroundings, Rig rig, const VehicleOptions& options)
    : surroundings_(std::move(surroundings)),
      rig_(std::move(rig)),
      options_(options),
      faults_(options.faults.value_or(SonarFaults::of(rig_))),
      random_(options.seed),
      truth_(surroundings_.world().start) {
  rig_.simulated = true;
  if (options.start_spread_m > 0 || options.start_spread_rad > 0) {
    truth_ = truth_.toOuter(Pose{{random_.normal(options.start_spread_m), random_.normal(options.start_spread_m)},
                                 random_.normal(options.start_spread_rad)});
  }
  scale_fault_ = random_.normal(1);
  veer_fault_ = random_.normal(1);
}

void Vehicle::step(const Velocity& commanded, double duration_s) {
  const Body& body = options_.body;
  const Drift& drift = options_.drift;
  surroundings_.moveWalkers(duration_s, truth_, body);
  const double speed_m_per_s = velocity_.forward_m_per_s;
  const double change = options_.acceleration_m_per_s2 * duration_s;
  velocity_ = commanded;
  velocity_.forward_m_per_s = std::clamp(commanded.forward_m_per_s, speed_m_per_s - change, speed_m_per_s + change);

  const double step_m = std::abs(velocity_.forward_m_per_s) * duration_s;
  const double slip_rad = veer_fault_ * drift.veer_rad_per_m * step_m +
                          random_.normal(drift.heading_noise_rad_per_root_m * std::sqrt(step_m));
  is_stalled_ = false;
  if (velocity_.isZero()) return;
  const double scale = 1 + scale_fault_ * drift.scale_error;
  const Pose next =
      movedOn(truth_, {scale * velocity_.forward_m_per_s, scale * velocity_.turn_rad_per_s + slip_rad / duration_s},
              duration_s);
  const double gap_m = body.half_width_m > 0 ? surroundings_.gapM(next, body, 0) : 0;
  if (gap_m < 0 && gap_m < surroundings_.gapM(truth_, body, 0)) {
    touch_ = velocity_.forward_m_per_s < 0 ? Touch::kRear : Touch::kFront;
    is_stalled_ = true;
    velocity_ = {};
    return;
  }
  touch_ = Touch::kNone;
  truth_ = next;
  odometry_ = movedOn(odometry_, velocity_, duration_s);
  turret_rad_ = wrapped(turret_rad_ + velocity_.turret_rad_per_s * duration_s);
}

std::vector<float> Vehicle::sense() {
  return ping(surroundings_, rig_, truth_.toOuter(Pose{{}, turret_rad_}), faults_, random_);
}

void Vehicle::place(const Pose& truth) {
  truth_ = truth;
  touch_ = Touch::kNone;
  is_stalled_ = false;
}

}  // namespace cairn::sim
