#include "devices/safety/guard.h"

#include <utility>

namespace cairn::devices {
namespace {

// Slower commands may round to a standstill in a robot's own units.
constexpr Velocity kSurelyMoving{0.02, 0.35};
constexpr double kProgressM = 0.003;
constexpr double kProgressRad = radians(1);
// A way that allows less than the first speed is blocked, and stays so until it allows the second.
constexpr double kCreepMPerS = 0.03;
constexpr double kResumeMPerS = 0.06;
// Of the limit, just before a growing lag disarms the robot.
constexpr double kSlowestShare = 0.25;

Velocity shareOf(const Velocity& velocity, double share) {
  return {share * velocity.forward_m_per_s, share * velocity.turn_rad_per_s, share * velocity.turret_rad_per_s};
}

double shareAtLag(double lag_s) {
  const double excess = (lag_s - Guard::kUsualLagS) / (Guard::kLongestLagS - Guard::kUsualLagS);
  return std::lerp(1.0, kSlowestShare, std::clamp(excess, 0.0, 1.0));
}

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
    case Hold::kUnchecked:
      return "the order of its sensors has not been checked; use Check sensors in its panel, or cairn-cli "
             "check-sensors";
    case Hold::kNone:
      break;
  }
  return "";
}

Result<void> Guard::arm(double now_s) {
  if (now_s - heard_s_ > kSilenceS) return tl::unexpected(Error("the robot cannot be armed while it sends no data"));
  if (now_s - confirmed_s_ > kLongestLagS)
    return tl::unexpected(Error("the robot cannot be armed while its link lags by more than {} s", kLongestLagS));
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
  odometry_age_s_ = std::max(telemetry.age_s, now_s - confirmed_s_);
}

void Guard::hear(const Readings& readings, const Pose& odometry, double now_s) {
  checkVigil(now_s);
  readings_age_s_ = std::max(readings.age_s, now_s - confirmed_s_);
  watch_.observe(readings, odometry, readings_age_s_);
  heard_s_ = readings_s_ = now_s;
}

void Guard::hearEchoes(const Rig& rig, const Readings& readings, const Pose& odometry) {
  if (second_watch_.rig() != rig) second_watch_ = watch_.with(rig);
  second_watch_.observe(readings, odometry, 0);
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
  } else if (now_s - confirmed_s_ > kLongestLagS) {
    trip(fmt::format("the link lags by more than {} s", kLongestLagS));
  } else if (!command_.velocity.isZero() && command_.source == Source::kAutomatic &&
             std::max(odometry_age_s_, readings_age_s_) > kLongestLagS) {
    trip(fmt::format("its readings are {:.1f} s old when they arrive: its computer is too busy, or its clocks differ",
                     std::max(odometry_age_s_, readings_age_s_)));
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

double Guard::ageS(double now_s) const {
  return std::max({now_s - confirmed_s_, now_s - odometry_s_ + odometry_age_s_,
                   std::min(now_s - readings_s_, ObstacleWatch::kFreshS) + readings_age_s_});
}

Decision Guard::brakeForObstacles(const Velocity& velocity, double now_s) {
  const double share = std::min(watch_.safeShare(velocity, telemetry_.odometry, ageS(now_s), now_s),
                                second_watch_.safeShare(velocity, telemetry_.odometry, ageS(now_s), now_s));
  is_blocked_ = share < 1 && share * watch_.paceMPerS(velocity) < (is_blocked_ ? kResumeMPerS : kCreepMPerS);
  if (is_blocked_) return {.hold = Hold::kObstacle};
  return {.velocity = shareOf(velocity, share), .slowing = share < 1 ? Slowing::kObstacle : Slowing::kNone};
}

Decision Guard::judgeByHand(const Velocity& velocity, double now_s) {
  const Contact& contact = telemetry_.contact;
  const bool pushes = velocity.forward_m_per_s > 0 ? contact.front_bumper : contact.rear_bumper;
  if (pushes && velocity.forward_m_per_s != 0) return {.hold = Hold::kContact};
  const bool brakes = command_.source == Source::kGamepad && sensors_checked_ && now_s - odometry_s_ <= kSilenceS;
  return brakes ? brakeForObstacles(velocity, now_s) : Decision{velocity};
}

Decision Guard::judgeAutomatic(const Velocity& velocity, double now_s) {
  if (telemetry_.contact.any()) return {.hold = Hold::kContact};
  if (!sensors_checked_) return {.hold = Hold::kUnchecked};
  if (now_s - odometry_s_ > kSilenceS || !watch_.sees(velocity, now_s)) return {.hold = Hold::kUnseen};
  const Velocity limit{watch_.safeSpeedMPerS(ageS(now_s)), limit_.turn_rad_per_s, limit_.turret_rad_per_s};
  return brakeForObstacles(within(velocity, limit), now_s);
}

Decision Guard::decide(double now_s) {
  checkVigil(now_s);
  Decision verdict;
  if (armed_ && now_s - command_.issued_s <= kCommandLifeS && !command_.velocity.isZero()) {
    const bool by_hand = command_.source != Source::kAutomatic;
    const double share = shareAtLag(std::max(now_s - confirmed_s_, by_hand ? 0 : readings_age_s_));
    const Velocity velocity = within(command_.velocity, shareOf(limit_, share));
    verdict = by_hand ? judgeByHand(velocity, now_s) : judgeAutomatic(velocity, now_s);
    if (share < 1) verdict.slowing = Slowing::kSlowLink;
  }
  checkProgress(verdict.velocity, now_s);
  return armed_ ? verdict : Decision();
}

}  // namespace cairn::devices
