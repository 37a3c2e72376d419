#include "core/navigate/obstacles.h"

#include <algorithm>

#include "core/matching/beams.h"
#include "core/navigate/changes.h"

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide, and scale with Floor::size().
constexpr double kCellM = 0.06;
// An echo this near a wall of the plan is that wall, seen from a pose that is a little off.
constexpr double kOnWallM = 0.14;
constexpr double kLaserSightM = 3.5;
// Farther off, a sonar's arc is wider than a door.
constexpr double kSonarSightM = 1.2;
constexpr double kPassedByM = 0.1;
constexpr double kThingM = 0.6;

// An echo adds one to a cell's strength.
constexpr double kConfirmed = 1.5;
constexpr double kStrongest = 4;
// A smooth face answers a sonar only from some directions. So silence counts in full only from where it answered.
constexpr double kSameDirectionCos = 0.87;
constexpr double kOtherDirectionWeight = 0.05;

constexpr double kLastingS = 2;
constexpr size_t kLeastCellsOfAThing = 3;
constexpr size_t kMostRecordsAtOnce = 10;

bool passes(float reading_m, double distance_m) { return isNoEcho(reading_m) || reading_m > distance_m; }

/// Sonars fire in turn, so a record holds readings of up to half a second ago. In a fast turn those point elsewhere.
bool isTurningFast(const RangeLog& log, size_t record) {
  constexpr double kFastRadPerS = 0.4;
  constexpr double kOldestReadingS = 0.3;
  if (log.timesS().empty()) return false;
  const size_t before = nearestIndex(log.timesS(), log.timesS()[record] - kOldestReadingS);
  return std::abs(log.pose(before).toInner(log.pose(record)).heading_rad) > kFastRadPerS * kOldestReadingS;
}

}  // namespace

void Obstacles::observe(const RangeLog& log, const Pose& origin) {
  const Rig& rig = log.rig();
  if (bearings_.size() != rig.sensors.size()) {
    is_laser_ = rig.isLaser();
    bearings_.clear();
    for (size_t i = 0; i < rig.sensors.size(); ++i)
      bearings_.emplace_back(wrapped(rig.sensors[i].mount.heading_rad), i);
    std::ranges::sort(bearings_);
  }
  if (rig.sensors.empty()) return;
  if (records_ > log.size() || records_ + kMostRecordsAtOnce < log.size()) records_ = log.size() - 1;
  for (; records_ < log.size(); ++records_) {
    if (!is_laser_ && isTurningFast(log, records_)) continue;
    const Pose pose = origin.toOuter(log.pose(records_));
    if (is_laser_) {
      clearByLaser(rig, log.rangesM(records_), pose);
    } else {
      clearBySonar(rig, log.rangesM(records_), pose);
    }
    mark(rig, log.rangesM(records_), pose, log.timesS().empty() ? 0 : log.timesS()[records_]);
    const matching::Transform robot(pose);
    std::erase_if(cells_, [&](const auto& entry) {
      return entry.second.strength <= 0 || floor_->body().gapM(robot.toInner(entry.second.place)) < 0;
    });
  }
}

void Obstacles::clearByLaser(const Rig& rig, std::span<const float> ranges_m, const Pose& pose) {
  const matching::Transform scanner(pose.toOuter(Pose{rig.sensors.front().mount.position}));
  for (auto& [key, cell] : cells_) {
    const Point seen = scanner.toInner(cell.place);
    if (length(seen) > std::min(1.5 * kLaserSightM * floor_->size(), rig.reach_m)) continue;
    const auto left = std::ranges::lower_bound(bearings_, std::pair{directionOf(seen), size_t{0}});
    if (left == bearings_.begin() || left == bearings_.end()) continue;
    const double beyond_m = length(seen) + kPassedByM * floor_->size();
    if (passes(ranges_m[left->second], beyond_m) && passes(ranges_m[(left - 1)->second], beyond_m)) cell.strength -= 1;
  }
}

void Obstacles::clearBySonar(const Rig& rig, std::span<const float> ranges_m, const Pose& pose) {
  const double sight_m = std::min(2 * kSonarSightM * floor_->size(), rig.reach_m);
  const double in_beam_cos = std::cos(std::max(rig.beam_rad / 2, radians(5)));
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    const Pose sensor = pose.toOuter(rig.sensors[i].mount);
    const Point axis = unitVector(sensor.heading_rad);
    for (auto& [key, cell] : cells_) {
      const Point seen = cell.place - sensor.position;
      const double distance_m = length(seen);
      if (distance_m > sight_m || dot(seen, axis) < in_beam_cos * distance_m) continue;
      if (!passes(ranges_m[i], distance_m + kPassedByM * floor_->size())) continue;
      cell.strength -= dot(seen, cell.direction) > kSameDirectionCos * distance_m ? 1.5 : kOtherDirectionWeight;
    }
  }
}

void Obstacles::mark(const Rig& rig, std::span<const float> ranges_m, const Pose& pose, double time_s) {
  const double cell_m = kCellM * floor_->size();
  const double sight_m = (is_laser_ ? kLaserSightM : kSonarSightM) * floor_->size();
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    if (!(ranges_m[i] < sight_m)) continue;
    // A sonar's echo may come from anywhere on an arc.
    const Pose sensor = pose.toOuter(rig.sensors[i].mount);
    const int sides = is_laser_ ? 0 : static_cast<int>(std::ceil(ranges_m[i] * rig.beam_rad / 2 / cell_m));
    std::vector<Point> directions;
    for (int side = -sides; side <= sides; ++side) {
      directions.push_back(unitVector(sensor.heading_rad + rig.beam_rad * side / (2 * sides + 1)));
    }
    const auto is_wall = [&](Point direction) {
      return floor_->wallDistanceM(sensor.position + ranges_m[i] * direction) < kOnWallM * floor_->size();
    };
    if (std::ranges::any_of(directions, is_wall)) continue;
    for (const Point direction : directions) {
      const Point place = sensor.position + ranges_m[i] * direction;
      if (!floor_->obstacleAt(place).empty()) continue;
      const std::pair key{cvFloor(place.x_m / cell_m), cvFloor(place.y_m / cell_m)};
      Cell& cell = cells_.try_emplace(key, Cell{.first_s = time_s, .last_s = -1}).first->second;
      const bool is_counted = cell.last_s == time_s && time_s > 0;
      cell = {place, direction, std::min(cell.strength + (is_counted ? 0 : 1), kStrongest), cell.first_s, time_s};
    }
  }
}

void Obstacles::forgetBeyond(Point place, double distance_m) {
  std::erase_if(cells_, [&](const auto& entry) { return length(entry.second.place - place) > distance_m; });
}

std::vector<Point> Obstacles::points() const { return pointsNear({}, std::numeric_limits<double>::infinity()); }

std::vector<Point> Obstacles::pointsNear(Point place, double distance_m) const {
  std::vector<Point> points;
  for (const auto& [key, cell] : cells_) {
    if (cell.strength >= kConfirmed && length(cell.place - place) <= distance_m) points.push_back(cell.place);
  }
  return points;
}

std::vector<Point> Obstacles::lastingThings() const {
  std::vector<Point> left;
  for (const auto& [key, cell] : cells_) {
    if (cell.strength >= kConfirmed && cell.last_s - cell.first_s >= kLastingS) left.push_back(cell.place);
  }
  return middlesOfGroups(std::move(left), kThingM * floor_->size(), kLeastCellsOfAThing);
}

}  // namespace cairn::navigate
