#include "devices/emulation/chassis.h"

namespace cairn::devices {
namespace {

constexpr double kAccelerationMPerS2 = 1.5;
constexpr double kLongestTickS = 0.02;
constexpr double kLongestCatchUpS = 2;
// Wheels are never quite the size that the odometry takes them to be.
constexpr double kWheelScale = 1.004;
constexpr double kInfraredReachM = 0.5;

}  // namespace

Chassis::Chassis(sim::World world, Rig rig, const Body& body)
    : world_(std::move(world)), rig_(std::move(rig)), body_(body) {
  state_.truth = world_.start;
}

Chassis::State Chassis::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void Chassis::command(const Velocity& velocity) {
  const std::scoped_lock lock(mutex_);
  state_.commanded = velocity;
}

void Chassis::place(const Pose& truth) {
  const std::scoped_lock lock(mutex_);
  state_.truth = truth;
  state_.telemetry.contact = {};
}

void Chassis::advanceTo(double time_s) {
  const std::scoped_lock lock(mutex_);
  const double span_s = time_s_ == kNever ? 0 : std::min(time_s - time_s_, kLongestCatchUpS);
  const auto ticks = static_cast<int>(std::ceil(span_s / kLongestTickS));
  for (int tick = 0; tick < ticks; ++tick) step(span_s / ticks);
  time_s_ = time_s;
}

// Measured from the circles that fill the body's two ends.
double Chassis::gapToWallsM(const Pose& pose) const {
  const double radius_m = body_.half_width_m;
  return std::min(world_.clearanceM(pose.toOuter(Point{body_.front_m - radius_m, 0})),
                  world_.clearanceM(pose.toOuter(Point{radius_m - body_.back_m, 0}))) -
         radius_m;
}

void Chassis::step(double duration_s) {
  Telemetry& own = state_.telemetry;
  const double speed = own.velocity.forward_m_per_s;
  const double change = kAccelerationMPerS2 * duration_s;
  own.velocity = state_.commanded;
  own.velocity.forward_m_per_s = std::clamp(state_.commanded.forward_m_per_s, speed - change, speed + change);
  if (own.velocity.isZero()) {
    own.contact.stall = false;
    return;
  }
  const Pose next = movedOn(state_.truth, own.velocity, kWheelScale * duration_s);
  if (const double gap_m = gapToWallsM(next); gap_m < 0 && gap_m < gapToWallsM(state_.truth)) {
    const bool backwards = own.velocity.forward_m_per_s < 0;
    own.contact = {.front_bumper = !backwards, .rear_bumper = backwards, .stall = true};
    own.velocity = {};
    return;
  }
  own.contact = {};
  state_.truth = next;
  own.odometry = movedOn(own.odometry, own.velocity, duration_s);
  own.turret_rad = wrapped(own.turret_rad.value_or(0) + own.velocity.turret_rad_per_s * duration_s);
}

std::vector<float> Chassis::sense() {
  const std::scoped_lock lock(mutex_);
  sim::SonarFaults faults;
  if (rig_.reach_m < kInfraredReachM) faults = {.noise_m = rig_.reach_m / 200, .specular_rad = kPi};
  if (rig_.reach_m < kInfraredReachM || rig_.isLaser()) faults.miss_chance = faults.cross_talk_chance = 0;
  const Pose turret = state_.truth.toOuter(Pose{{}, state_.telemetry.turret_rad.value_or(0)});
  std::vector<float> ranges_m = sim::ping(world_, rig_, turret, faults, random_);
  std::ranges::replace_if(
      ranges_m, [](float range_m) { return std::isnan(range_m); }, kNothingInReach);
  return ranges_m;
}

}  // namespace cairn::devices
