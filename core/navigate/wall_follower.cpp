#include "core/navigate/wall_follower.h"

#include <algorithm>

#include "core/common/statistics.h"

namespace cairn {
namespace {

// A reading this far from the expected one is a door or a cabinet, not the wall.
constexpr double kGateM = 0.07;
// Both loops are critically damped, and settle within a few times these lengths.
constexpr double kEstimateLengthM = 0.5;
constexpr double kSteerLengthM = 0.8;

}  // namespace

WallFollower::WallFollower(const Rig& rig) : sensors_(rig.sensors) {
  for (size_t i = 0; i < sensors_.size(); ++i) {
    if (std::abs(sensors_[i].mount.heading_rad + kPi / 2) <= radians(10)) right_sensors_.push_back(i);
  }
}

double WallFollower::steer(std::span<const float> ranges_m, double step_m, double turn_rad) {
  angle_rad_ += turn_rad;
  offset_m_ += step_m * std::sin(angle_rad_);
  std::vector<double> surprises_m;
  for (const size_t i : right_sensors_) {
    const Point mount = sensors_[i].mount.position;
    const double wall_m = ranges_m[i] - mount.y_m - mount.x_m * angle_rad_;
    const double surprise_m = wall_m - wanted_m_ - offset_m_;
    if (wanted_m_ == 0 ? !std::isnan(wall_m) : std::abs(surprise_m) < kGateM) surprises_m.push_back(surprise_m);
  }
  if (!surprises_m.empty()) {
    const double surprise_m = quantile(surprises_m, 0.5);
    if (wanted_m_ == 0) {
      wanted_m_ = surprise_m;
    } else {
      const double gain = std::min(step_m / kEstimateLengthM, 0.5);
      offset_m_ += 2 * gain * surprise_m;
      angle_rad_ += gain * surprise_m / kEstimateLengthM;
    }
  }
  return -(offset_m_ / kSteerLengthM + 2 * angle_rad_) / kSteerLengthM;
}

}  // namespace cairn
