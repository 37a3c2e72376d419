#include "devices/emulation/chassis.h"

namespace cairn::devices {
namespace {

constexpr double kLongestTickS = 0.02;
constexpr double kLongestCatchUpS = 2;
constexpr double kWatchPeriodS = 0.095;

}  // namespace

Telemetry telemetryOf(const sim::Vehicle& vehicle) {
  return {.odometry = vehicle.odometry(),
          .velocity = vehicle.velocity(),
          .contact = {.front_bumper = vehicle.touch() == sim::Vehicle::Touch::kFront,
                      .rear_bumper = vehicle.touch() == sim::Vehicle::Touch::kRear,
                      .stall = vehicle.isStalled()},
          .turret_rad = vehicle.turretRad()};
}

Chassis::State Chassis::state() const {
  const std::scoped_lock lock(mutex_);
  return {vehicle_.truth(), telemetryOf(vehicle_), commanded_};
}

sim::Surroundings Chassis::surroundings() const {
  const std::scoped_lock lock(mutex_);
  return vehicle_.surroundings();
}

void Chassis::command(const Velocity& velocity) {
  const std::scoped_lock lock(mutex_);
  commanded_ = velocity;
}

void Chassis::place(const Pose& truth) {
  change([&](sim::Vehicle& vehicle) { vehicle.place(truth); });
}

void Chassis::change(const std::function<void(sim::Vehicle&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(vehicle_);
}

void Chassis::advanceTo(double time_s) {
  const std::scoped_lock lock(mutex_);
  const double span_s = time_s_ == kNever ? 0 : std::min(time_s - time_s_, kLongestCatchUpS);
  const auto ticks = static_cast<int>(std::ceil(span_s / kLongestTickS));
  for (int tick = 0; tick < ticks; ++tick) {
    const sim::Vehicle::Touch before = vehicle_.touch();
    vehicle_.step(commanded_, span_s / ticks);
    age_s_ += span_s / ticks;
    if (!watcher_ || (age_s_ - watched_s_ < kWatchPeriodS && vehicle_.touch() == before)) continue;
    watcher_(watched_s_ = age_s_, vehicle_);
  }
  time_s_ = time_s;
}

std::vector<float> Chassis::sense() {
  const std::scoped_lock lock(mutex_);
  std::vector<float> ranges_m = vehicle_.sense();
  std::ranges::transform(ranges_m, ranges_m.begin(), spelledOut);
  return ranges_m;
}

}  // namespace cairn::devices
