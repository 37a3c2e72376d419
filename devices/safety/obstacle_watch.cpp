#include "devices/safety/obstacle_watch.h"

namespace cairn::devices {
namespace {

// From a reading's arrival to the brakes' biting, and how hard even a weak robot brakes.
constexpr double kReactionS = 0.4;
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

ObstacleWatch::ObstacleWatch(Rig rig, const Body& body, double delay_s)
    : rig_(std::move(rig)),
      body_(body),
      reaction_s_(kReactionS + delay_s),
      readings_(Readings::silent(rig_.sensors.size())),
      echoes_(rig_.sensors.size()) {}

void ObstacleWatch::observe(const Readings& readings, const Pose& odometry) {
  if (readings.ranges_m.size() != echoes_.size()) return;
  for (size_t i = 0; i < echoes_.size(); ++i) {
    if (readings.times_s[i] > readings_.times_s[i] && std::isfinite(readings.ranges_m[i])) {
      echoes_[i] = {odometry.toOuter(rig_.sensors[i].mount), readings.ranges_m[i], readings.times_s[i]};
    }
  }
  readings_ = readings;
}

double ObstacleWatch::clearanceM() const { return kClearanceShare * body_.half_width_m; }

double ObstacleWatch::safeSpeedMPerS() const {
  const double room_m = std::max(0.0, rig_.reach_m - clearanceM());
  return kBrakingMPerS2 * (std::sqrt(reaction_s_ * reaction_s_ + 2 * room_m / kBrakingMPerS2) - reaction_s_);
}

bool ObstacleWatch::sees(double direction_rad, double now_s) const {
  const auto looks = [&](double bearing_rad, bool needs_answer) {
    for (size_t i = 0; i < echoes_.size(); ++i) {
      if (std::abs(wrapped(rig_.sensors[i].mount.heading_rad - bearing_rad)) <= rig_.beam_rad / 2 + kSlackRad &&
          now_s - readings_.times_s[i] <= kFreshS && !(needs_answer && std::isnan(readings_.ranges_m[i]))) {
        return true;
      }
    }
    return false;
  };
  // Down a long corridor, a laser's middle beams rightly meet nothing.
  return looks(direction_rad - kFlankRad, true) && looks(direction_rad + kFlankRad, true) &&
         looks(direction_rad, rig_.beam_rad > 0);
}

bool ObstacleWatch::stillCounts(size_t sensor, double now_s) const {
  const Echo& echo = echoes_[sensor];
  // Sonars miss an echo now and then.
  if (now_s - echo.time_s <= kFreshS) return true;
  return echo.time_s > kNever && echo.range_m < kNearM && readings_.ranges_m[sensor] != kNothingInReach;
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

ObstacleWatch::Way ObstacleWatch::judge(const Velocity& velocity, const Pose& odometry, double now_s) const {
  const double speed = std::abs(velocity.forward_m_per_s);
  const double swing_m_per_s = std::abs(velocity.turn_rad_per_s) * body_.half_width_m;
  if (!sees(velocity.forward_m_per_s < 0 ? kPi : 0, now_s)) return Way::kUnseen;
  const bool swings_tail = swing_m_per_s > speed && !body_.isRound();
  if (swings_tail && !(sees(0, now_s) && sees(kPi, now_s))) return Way::kUnseen;
  const double pace_m_per_s = std::max(speed, swing_m_per_s);
  if (pace_m_per_s == 0) return Way::kClear;

  // Follow the commanded arc for as far as it takes to stop with room to spare.
  const double side_m = kSideShare * body_.half_width_m;
  const double ahead_m = clearanceM() + pace_m_per_s * (reaction_s_ + pace_m_per_s / (2 * kBrakingMPerS2));
  std::vector<Point> points = obstacles(odometry, now_s);
  std::erase_if(points, [&](Point point) { return body_.gapM(point) > 3 * ahead_m; });
  const auto steps = static_cast<int>(std::ceil(ahead_m / side_m));
  Pose pose;
  for (int step = 0; step < steps; ++step) {
    pose = movedOn(pose, velocity, ahead_m / pace_m_per_s / steps);
    for (const Point point : points) {
      const double gap_m = body_.gapM(pose.toInner(point));
      // Driving away from something near, or along it, is allowed.
      if (gap_m < side_m && gap_m < body_.gapM(point) - 1e-4) return Way::kBlocked;
    }
  }
  return Way::kClear;
}

}  // namespace cairn::devices
