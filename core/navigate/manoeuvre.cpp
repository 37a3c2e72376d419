#include "core/navigate/manoeuvre.h"

#include <algorithm>

#include "core/matching/beams.h"

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide.
constexpr double kLeastGapM = 0.03;
constexpr double kSweepStepM = 0.04;
constexpr double kManoeuvreM = 0.2;

constexpr int kOutlinePlaces = 24;
constexpr double kManoeuvreSpeedShare = 0.35;
constexpr double kLongestHeldS = 0.5;
constexpr double kLongestManoeuvreS = 4;
// Room gained counts in metres. Facing the path is worth this much of it.
constexpr double kFacingWorthM = 0.05;

double paceOf(const Velocity& velocity, const Body& body) {
  return std::abs(velocity.forward_m_per_s) + std::abs(velocity.turn_rad_per_s) * std::max(body.front_m, body.back_m);
}

}  // namespace

double Sweep::gapM(const Pose& pose) const {
  const Body& body = floor_.body();
  const matching::Transform robot(pose);
  double gap_m = floor_.clearanceM(pose.position) - body.half_width_m;
  for (int i = 0; i < kOutlinePlaces && !body.isRound(); ++i) {
    const Point out = unitVector(2 * kPi * (i + 0.5) / kOutlinePlaces);
    const Point corner{out.x_m > 0 ? body.front_m - body.corner_m : body.corner_m - body.back_m,
                       std::copysign(body.half_width_m - body.corner_m, out.y_m)};
    gap_m = std::min(gap_m, floor_.clearanceM(robot.toOuter(corner + body.corner_m * out)));
  }
  for (const Point obstacle : obstacles_) gap_m = std::min(gap_m, body.gapM(robot.toInner(obstacle)));
  return gap_m;
}

Pose Sweep::after(const Pose& pose, const Velocity& velocity, double distance_m) const {
  return movedOn(pose, velocity, distance_m / paceOf(velocity, floor_.body()));
}

bool Sweep::isClear(const Pose& pose, const Velocity& velocity, double distance_m) const {
  if (velocity.isZero()) return true;
  const double least_m = std::min(kLeastGapM * floor_.size(), gapM(pose) - 1e-3);
  const auto steps = static_cast<int>(std::ceil(distance_m / (kSweepStepM * floor_.size())));
  for (int step = 1; step <= steps; ++step) {
    if (gapM(after(pose, velocity, distance_m * step / steps)) < least_m) return false;
  }
  return true;
}

Manoeuvre::Manoeuvre(const Floor& floor, const Sweep& sweep, const Pose& pose, const Situation& situation, Point aim)
    : distance_m_(kManoeuvreM * floor.size()), start_(situation.odometry), began_s_(situation.time_s) {
  const double speed = kManoeuvreSpeedShare * situation.limit.forward_m_per_s;
  const double turn = std::min(speed / floor.body().half_width_m, situation.limit.turn_rad_per_s);
  for (const double gear : {-1.0, 1.0}) {
    for (const double side : {-0.9, -0.4, 0.0, 0.4, 0.9}) {
      const Velocity velocity{gear * speed, side * turn};
      if (sweep.isClear(pose, velocity, 1.5 * distance_m_)) choices_.push_back(velocity);
    }
  }
  std::ranges::sort(choices_, {}, [&](const Velocity& velocity) {
    const Pose end = movedOn(pose, velocity, distance_m_ / speed);
    return sweep.gapM(end) - kFacingWorthM * floor.size() * std::abs(directionOf(end.toInner(aim)));
  });
}

std::optional<Velocity> Manoeuvre::steer(const Situation& situation) {
  const double spent_s = situation.time_s - began_s_;
  if (choices_.empty() || length(situation.odometry.position - start_.position) >= distance_m_) return std::nullopt;
  if (spent_s > (situation.is_held ? kLongestHeldS : kLongestManoeuvreS)) {
    choices_.pop_back();
    began_s_ = situation.time_s;
    return Velocity();
  }
  return choices_.back();
}

}  // namespace cairn::navigate
