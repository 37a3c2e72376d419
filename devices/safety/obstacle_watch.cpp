#include "devices/safety/obstacle_watch.h"

namespace cairn::devices {
namespace {

// From a command's arrival to the brakes' biting, and how hard even a weak robot brakes.
constexpr double kReactionS = 0.1;
constexpr double kBrakingMPerS2 = 0.3;
// The gaps to keep ahead and at the sides, in half widths of the robot.
constexpr double kClearanceShare = 0.6;
constexpr double kSideShare = 0.15;
// A way is seen if sensors look this far to each side of it, give or take their beam and the slack.
constexpr double kFlankRad = radians(10);
constexpr double kSlackRad = radians(8);
// Many sensors give no reading for what is too near. So one that falls silent within this range has not lost sight.
constexpr double kNearM = 0.6;

}  // namespace

ObstacleWatch::ObstacleWatch(Rig rig, const Body& body, double delay_s, double roll_s)
    : rig_(std::move(rig)),
      body_(body),
      reaction_s_(kReactionS + delay_s + roll_s),
      readings_(Readings::silent(rig_.sensors.size())),
      taken_s_(readings_.times_s),
      echoes_(rig_.sensors.size()) {}

ObstacleWatch ObstacleWatch::with(Rig rig) const { return {std::move(rig), body_, 0, reaction_s_ - kReactionS}; }

void ObstacleWatch::observe(const Readings& readings, const Pose& odometry, double age_s) {
  if (readings.ranges_m.size() != echoes_.size()) return;
  for (size_t i = 0; i < echoes_.size(); ++i) {
    if (readings.times_s[i] <= readings_.times_s[i]) continue;
    taken_s_[i] = readings.times_s[i] - age_s;
    if (std::isfinite(readings.ranges_m[i]))
      echoes_[i] = {odometry.toOuter(rig_.sensors[i].mount), readings.ranges_m[i], readings.times_s[i]};
  }
  readings_ = readings;
}

double ObstacleWatch::clearanceM() const { return kClearanceShare * body_.half_width_m; }

double ObstacleWatch::speedWithin(double free_m, double age_s) const {
  const double room_m = std::max(0.0, free_m - clearanceM());
  const double blind_s = reaction_s_ + age_s;
  return kBrakingMPerS2 * (std::sqrt(blind_s * blind_s + 2 * room_m / kBrakingMPerS2) - blind_s);
}

double ObstacleWatch::safeSpeedMPerS(double age_s) const { return speedWithin(rig_.reach_m, age_s); }

bool ObstacleWatch::seesToward(double direction_rad, double now_s) const {
  const auto looks = [&](double bearing_rad, bool needs_answer) {
    for (size_t i = 0; i < echoes_.size(); ++i) {
      if (std::abs(wrapped(rig_.sensors[i].mount.heading_rad - bearing_rad)) <= rig_.beam_rad / 2 + kSlackRad &&
          now_s - taken_s_[i] <= kFreshS && !(needs_answer && isUnknown(readings_.ranges_m[i]))) {
        return true;
      }
    }
    return false;
  };
  // Down a long corridor a laser's middle beams meet nothing, which some lasers report as no reading.
  return looks(direction_rad - kFlankRad, true) && looks(direction_rad + kFlankRad, true) &&
         looks(direction_rad, rig_.beam_rad > 0);
}

bool ObstacleWatch::stillCounts(size_t sensor, double now_s) const {
  const Echo& echo = echoes_[sensor];
  // Sonars miss an echo now and then.
  if (now_s - echo.time_s <= kFreshS) return true;
  return echo.time_s > kNever && echo.range_m < kNearM && !isNoEcho(readings_.ranges_m[sensor]);
}

std::vector<Point> ObstacleWatch::obstacles(const Pose& odometry, double now_s) const {
  std::vector<Point> points;
  const int sides = rig_.beam_rad > 0 ? 1 : 0;
  for (size_t i = 0; i < echoes_.size(); ++i) {
    if (!stillCounts(i, now_s)) continue;
    // An echo may come from anywhere in the beam.
    for (int side = -sides; side <= sides; ++side) {
      const Point seen = echoes_[i].range_m * unitVector(side * rig_.beam_rad / 2);
      points.push_back(odometry.toInner(echoes_[i].sensor.toOuter(seen)));
    }
  }
  return points;
}

bool ObstacleWatch::sees(const Velocity& velocity, double now_s) const {
  const double swing_m_per_s = std::abs(velocity.turn_rad_per_s) * body_.half_width_m;
  const bool swings_tail = swing_m_per_s > std::abs(velocity.forward_m_per_s) && !body_.isRound();
  if (swings_tail) return seesToward(0, now_s) && seesToward(kPi, now_s);
  return seesToward(velocity.forward_m_per_s < 0 ? kPi : 0, now_s);
}

// How long the robot can follow the commanded arc before it comes too near to one of the points.
double ObstacleWatch::freeTimeS(const Velocity& velocity, const std::vector<Point>& points, double most_s) const {
  const double side_m = kSideShare * body_.half_width_m;
  const double arm_m = std::hypot(std::max(body_.front_m, body_.back_m), body_.half_width_m);
  const double fastest_m_per_s = std::abs(velocity.forward_m_per_s) + std::abs(velocity.turn_rad_per_s) * arm_m;
  const double step_s = side_m / fastest_m_per_s;
  std::vector<Pose> path(static_cast<size_t>(most_s / step_s) + 2);
  for (size_t step = 1; step < path.size(); ++step) path[step] = movedOn(path[step - 1], velocity, step_s);

  double free_s = std::numeric_limits<double>::infinity();
  for (const Point point : points) {
    // Driving away from something near, or along it, is allowed.
    const double first_gap_m = body_.gapM(point);
    const double least_m = std::min(side_m, first_gap_m - 1e-4);
    // No part of the robot moves by more than side_m in a step, so a wide gap needs no look for a while.
    const auto steps_within = [&](double gap_m) { return static_cast<size_t>(std::max(1.0, gap_m / side_m - 1)); };
    for (size_t step = steps_within(first_gap_m); step < path.size();) {
      const double gap_m = body_.gapM(path[step].toInner(point));
      if (gap_m < least_m) {
        free_s = std::min(free_s, step_s * (static_cast<double>(step) - (least_m - gap_m) / side_m));
        path.resize(step + 1);
      }
      step += steps_within(gap_m);
    }
  }
  return free_s;
}

double ObstacleWatch::paceMPerS(const Velocity& velocity) const {
  return std::max(std::abs(velocity.forward_m_per_s), std::abs(velocity.turn_rad_per_s) * body_.half_width_m);
}

double ObstacleWatch::safeShare(const Velocity& velocity, const Pose& odometry, double age_s, double now_s) const {
  const double pace_m_per_s = paceMPerS(velocity);
  if (pace_m_per_s == 0 || echoes_.empty()) return 1;
  const double stopping_s = reaction_s_ + age_s + pace_m_per_s / (2 * kBrakingMPerS2) + clearanceM() / pace_m_per_s;
  const double free_m = pace_m_per_s * freeTimeS(velocity, obstacles(odometry, now_s), stopping_s);
  return std::min(1.0, speedWithin(free_m, age_s) / pace_m_per_s);
}

}  // namespace cairn::devices
