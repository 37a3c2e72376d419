#include "devices/safety/guard.h"

#include <utility>

namespace cairn::devices {
namespace {

// Slower commands may round to a standstill in a robot's own units.
constexpr Velocity kSurelyMoving{0.02, 0.35};
constexpr double kProgressM = 0.003;
constexpr double kProgressRad = radians(1);

// Speed and turn shrink together, so that the robot keeps to the same arc.
Velocity within(const Velocity& wanted, const Velocity& limit) {
  if (!std::isfinite(wanted.forward_m_per_s + wanted.turn_rad_per_s + wanted.turret_rad_per_s)) return {};
  double share = 1;
  for (const auto part : {&Velocity::forward_m_per_s, &Velocity::turn_rad_per_s}) {
    if (std::abs(wanted.*part) > limit.*part) share = std::min(share, limit.*part / std::abs(wanted.*part));
  }
  return {share * wanted.forward_m_per_s, share * wanted.turn_rad_per_s,
          std::clamp(wanted.turret_rad_per_s, -limit.turret_rad_per_s, limit.turret_rad_per_s)};
}

}  // namespace

std::string_view describe(Hold hold) {
  switch (hold) {
    case Hold::kObstacle:
      return "an obstacle is in the way";
    case Hold::kUnseen:
      return "no fresh sensor of known mounting looks that way, or there is no odometry";
    case Hold::kContact:
      return "a bumper is pressed or a wheel is stalled";
    case Hold::kNone:
      break;
  }
  return "";
}

Result<void> Guard::arm(double now_s) {
  if (now_s - heard_s_ > kSilenceS) return tl::unexpected(Error("the robot cannot be armed while it sends no data"));
  if (!armed_) armed_s_ = progress_s_ = now_s;
  armed_ = true;
  return {};
}

void Guard::disarm() {
  armed_ = false;
  command_ = {};
}

void Guard::trip(std::string cause) {
  if (armed_) trip_ = std::move(cause);
  disarm();
}

std::optional<std::string> Guard::takeTrip() { return std::exchange(trip_, std::nullopt); }

void Guard::hear(const Telemetry& telemetry, double now_s) {
  checkVigil(now_s);
  // Only a new contact trips, so that the user can arm again and back away.
  const auto begins = [&](bool Contact::*part) { return telemetry.contact.*part && !(telemetry_.contact.*part); };
  if (begins(&Contact::front_bumper) || begins(&Contact::rear_bumper) || begins(&Contact::some_bumper)) {
    trip("a bumper was pressed");
  }
  if (begins(&Contact::stall)) trip("a wheel has stalled");
  telemetry_ = telemetry;
  heard_s_ = odometry_s_ = now_s;
}

void Guard::hear(const Readings& readings, const Pose& odometry, double now_s) {
  checkVigil(now_s);
  watch_.observe(readings, odometry);
  heard_s_ = now_s;
}

void Guard::submit(const Command& command, double now_s) {
  checkVigil(now_s);
  if (armed_ && command.issued_s >= armed_s_) command_ = command;
}

// Runs before any news is taken, so that a gap is noticed even if this thread slept through it.
void Guard::checkVigil(double now_s) {
  if (!armed_) return;
  if (now_s - heard_s_ > kSilenceS) {
    trip(fmt::format("the robot sent no data for {} s", kSilenceS));
  } else if (!command_.velocity.isZero() && now_s - command_.issued_s > kAbandonedS) {
    trip("the program that was steering stopped responding");
  }
}

void Guard::checkProgress(const Velocity& velocity, double now_s) {
  const Pose moved = progress_pose_.toInner(telemetry_.odometry);
  const bool should_move = std::abs(velocity.forward_m_per_s) >= kSurelyMoving.forward_m_per_s ||
                           std::abs(velocity.turn_rad_per_s) >= kSurelyMoving.turn_rad_per_s;
  if (!should_move || odometry_s_ == kNever || length(moved.position) > kProgressM ||
      std::abs(moved.heading_rad) > kProgressRad) {
    progress_pose_ = telemetry_.odometry;
    progress_s_ = now_s;
  } else if (now_s - progress_s_ > kStuckS) {
    trip("the robot does not move when told to: it is stalled, its motors are off, or it does not get the commands");
  }
}

Hold Guard::holdFor(const Velocity& velocity, double now_s) const {
  const Contact& contact = telemetry_.contact;
  if (command_.source == Source::kHand) {
    const bool pushes = velocity.forward_m_per_s > 0 ? contact.front_bumper : contact.rear_bumper;
    return pushes && velocity.forward_m_per_s != 0 ? Hold::kContact : Hold::kNone;
  }
  if (contact.any()) return Hold::kContact;
  if (now_s - odometry_s_ > kSilenceS) return Hold::kUnseen;
  const ObstacleWatch::Way way = watch_.judge(velocity, telemetry_.odometry, now_s);
  if (way == ObstacleWatch::Way::kClear) return Hold::kNone;
  return way == ObstacleWatch::Way::kBlocked ? Hold::kObstacle : Hold::kUnseen;
}

Verdict Guard::decide(double now_s) {
  checkVigil(now_s);
  Verdict verdict;
  if (armed_ && now_s - command_.issued_s <= kCommandLifeS && !command_.velocity.isZero()) {
    Velocity limit = limit_;
    if (command_.source == Source::kAutomatic) {
      limit.forward_m_per_s = std::min(limit.forward_m_per_s, watch_.safeSpeedMPerS());
    }
    const Velocity velocity = within(command_.velocity, limit);
    verdict.hold = holdFor(velocity, now_s);
    if (verdict.hold == Hold::kNone) verdict.velocity = velocity;
  }
  checkProgress(verdict.velocity, now_s);
  return armed_ ? verdict : Verdict();
}

}  // namespace cairn::devices
