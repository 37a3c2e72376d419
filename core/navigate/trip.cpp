#include "core/navigate/trip.h"

#include <algorithm>

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide, and scale with Floor::size().
constexpr double kHorizonM = 2.5;
constexpr double kStandOffM = 0.35;
constexpr double kStrayM = 0.6;
constexpr double kSameObstacleM = 2.5;
// A longer detour is another way, which is worth waiting longer to avoid.
constexpr double kShortDetourM = 3;
constexpr double kRejoinM = 1.5;
constexpr double kStirM = 0.03;
constexpr double kStirRad = radians(8);
constexpr double kGentleTurnRad = radians(40);
constexpr double kAdvanceM = 1;
constexpr double kSweepAheadM = 0.1;

// Long enough for a person to cross, to walk by, and to finish a few words in a doorway.
constexpr double kWaitToGoRoundS = 3;
constexpr double kWaitForOtherWayS = 12;
constexpr double kWaitToGiveUpS = 45;
constexpr double kPlanPeriodS = 1;
constexpr double kStuckS = 3;
constexpr double kLongestWithoutAdvanceS = 120;

// A path is planned with the full margin and counts as blocked only below this share, so that noise stops no robot.
constexpr double kBlockedShare = 0.85;
constexpr int kStuckBeforeImpasse = 4;
constexpr size_t kMostImpasses = 4;
constexpr int kMostForgettings = 2;

double nearestM(std::span<const Point> points, Point place) {
  double nearest_m2 = std::numeric_limits<double>::infinity();
  for (const Point point : points) nearest_m2 = std::min(nearest_m2, dot(point - place, point - place));
  return std::sqrt(nearest_m2);
}

}  // namespace

Trip::Trip(FloorPointer floor, Obstacles& obstacles, Goal goal, Polyline way)
    : floor_(std::move(floor)),
      obstacles_(obstacles),
      goal_(std::move(goal)),
      way_(way.size() > 1 ? resampled(way, floor_->lattice().step_m) : Polyline()) {}

void Trip::restart() {
  follower_.reset();
  manoeuvre_.reset();
  blocked_since_s_.reset();
  stirred_.reset();
  advanced_.reset();
}

Result<Polyline> Trip::plan(Point from, bool minds_obstacles) const {
  std::vector<Point> obstacles = minds_obstacles ? obstacles_.points() : std::vector<Point>();
  obstacles.insert(obstacles.end(), impasses_.begin(), impasses_.end());
  // The way is joined beyond whatever stands on its next stretch.
  const double step_m = floor_->lattice().step_m;
  const auto stretch = static_cast<size_t>(kHorizonM * floor_->size() / step_m);
  size_t join = way_next_;
  for (size_t i = way_next_; i < std::min(join + stretch, way_.size()); ++i) {
    if (std::min(nearestM(obstacles, way_[i]), floor_->clearanceM(way_[i])) < floor_->margins().pass_m) {
      join = i + static_cast<size_t>(kRejoinM * floor_->size() / step_m / 2);
    }
  }
  if (join + 1 >= way_.size()) return planPath(*floor_, from, goal_, {obstacles});
  return planPath(*floor_, from, {way_[join], goal_.name}, {.obstacles = obstacles, .stops = false})
      .map([&](Polyline path) {
        path.insert(path.end(), way_.begin() + static_cast<ptrdiff_t>(join) + 1, way_.end());
        return path;
      });
}

void Trip::follow(Polyline path) {
  follower_.emplace(std::move(path), floor_->size());
  blocked_since_s_.reset();
}

double Trip::freeM(std::span<const Point> near, double clearance_m) const {
  const PathFollower& follower = follower_.value();
  // What is already beside the robot blocks only a path that comes nearer still.
  const double least_m = std::min(clearance_m, nearestM(near, follower.placeAhead(0)) - kStirM * floor_->size());
  const double step_m = floor_->lattice().step_m;
  const auto steps = static_cast<int>(std::ceil(std::min(kHorizonM * floor_->size(), follower.leftM()) / step_m));
  for (int step = 1; step <= steps; ++step) {
    const Point place = follower.placeAhead(step * step_m);
    if (nearestM(near, place) < least_m) return step * step_m;
    // A taught way was not planned, so it may cross a zone.
    if (!way_.empty() && step * step_m > kStrayM * floor_->size() &&
        floor_->clearanceM(place) < floor_->body().half_width_m) {
      return step * step_m;
    }
  }
  return std::numeric_limits<double>::infinity();
}

void Trip::lookForDetour(const Pose& pose, double now_s, bool is_blocked) {
  const double waited_s = now_s - blocked_since_s_.value_or(now_s);
  const bool has_waited_here = last_detour_ && length(*last_detour_ - pose.position) < kSameObstacleM * floor_->size();
  if (now_s < next_plan_s_ || (is_blocked && waited_s < kWaitToGoRoundS && !has_waited_here)) return;
  next_plan_s_ = now_s + kPlanPeriodS;
  Result<Polyline> path = plan(pose.position, true);
  if (!path && waited_s > kWaitForOtherWayS && forgettings_ < kMostForgettings) {
    // What blocked another way a while ago may have gone.
    const size_t known = obstacles_.points().size();
    obstacles_.forgetBeyond(pose.position, kHorizonM * floor_->size());
    forgettings_ += obstacles_.points().size() < known ? 1 : 0;
  }
  // A goal gives way to walls, which stay, but not to whoever stands on it.
  if (!path || length(path->back() - follower_.value().end()) > floor_->lattice().step_m) return;
  const bool is_short = lengthOf(*path) < follower_.value().leftM() + kShortDetourM * floor_->size();
  if (!is_short && waited_s < kWaitForOtherWayS) return;
  // More room is not worth a turn on the spot, or the robot would dither between the two sides of an obstacle.
  const Point ahead = PathFollower(*path, floor_->size()).placeAhead(kStrayM * floor_->size());
  if (!is_blocked && std::abs(directionOf(pose.toInner(ahead))) > kGentleTurnRad) return;
  if (is_blocked) {
    last_detour_ = pose.position;
    detour_ = is_short ? "going round an obstacle" : "taking another way";
  }
  follow(std::move(*path));
}

void Trip::getUnstuck(const Situation& situation, const Sweep& sweep, const Pose& pose) {
  const Point ahead = follower_.value().placeAhead(floor_->margins().stand_m);
  if (++times_stuck_ % kStuckBeforeImpasse == 0) impasses_.push_back(ahead);
  manoeuvre_.emplace(*floor_, sweep, pose, situation, ahead);
}

Steering Trip::giveUp(const std::string& cause) const { return {.ending = cause, .gave_up = true}; }

Steering Trip::steer(const Situation& situation, const Pose& pose) {
  const double size = floor_->size();
  const double now_s = situation.time_s;
  const Margins& margins = floor_->margins();
  const auto renew = [&](std::optional<Moment>& last, double distance_m, double turn_rad) {
    const Pose moved = last ? last->odometry.toInner(situation.odometry) : Pose();
    if (last && length(moved.position) < distance_m && std::abs(moved.heading_rad) < turn_rad) return false;
    last = {situation.odometry, now_s};
    return true;
  };
  renew(stirred_, kStirM * size, kStirRad);
  if (renew(advanced_, kAdvanceM * size, 2 * kPi)) times_stuck_ = 0;
  if (now_s - advanced_.value().time_s > kLongestWithoutAdvanceS || impasses_.size() > kMostImpasses) {
    return giveUp("the robot is stuck on its way to " + goal_.name);
  }
  if (manoeuvre_) {
    if (const auto velocity = manoeuvre_->steer(situation)) return {.velocity = *velocity, .status = "making room"};
    manoeuvre_.reset();
    follower_.reset();
    stirred_ = {situation.odometry, now_s};
  }

  if (follower_) follower_->advance(pose.position);
  if (!follower_ || length(follower_->placeAhead(0) - pose.position) > kStrayM * size) {
    // Only a path that minds no obstacle tells where the goal is, and whether a detour is long.
    Result<Polyline> path = plan(pose.position, false);
    if (!path && !impasses_.empty()) return giveUp("the robot cannot get through to " + goal_.name);
    if (!path) return giveUp(path.error().what());
    follow(std::move(*path));
    next_plan_s_ = now_s;
  }
  if (const size_t left = follower_->rest().size();
      left < way_.size() && follower_->rest().front() == way_[way_.size() - left]) {
    way_next_ = std::max(way_next_, way_.size() - left + 1);
  }
  if (follower_->hasArrived(pose)) return {.ending = "the robot has reached " + goal_.name};

  const std::vector<Point> near = obstacles_.pointsNear(pose.position, kHorizonM * size + margins.comfort_m);
  const bool is_blocked = std::isfinite(freeM(near, kBlockedShare * margins.pass_m));
  blocked_since_s_ = is_blocked ? std::optional(blocked_since_s_.value_or(now_s)) : std::nullopt;
  if (is_blocked || (way_.empty() && std::isfinite(freeM(near, margins.stand_m))))
    lookForDetour(pose, now_s, is_blocked);
  // Behind someone who walks ahead, the way is always blocked, and yet the robot gets on.
  if (now_s - std::max(blocked_since_s_.value_or(now_s), advanced_.value().time_s) > kWaitToGiveUpS) {
    const bool is_at_goal = nearestM(near, follower_->end()) < margins.pass_m;
    return giveUp(is_at_goal ? "something stands at " + goal_.name
                             : fmt::format("the way to {} is blocked, and there is no other", goal_.name));
  }

  double clearance_m = std::numeric_limits<double>::infinity();
  for (const Point place : {pose.position, follower_->placeAhead(margins.stand_m)}) {
    clearance_m = std::min({clearance_m, floor_->clearanceM(place), nearestM(near, place)});
  }
  const double room = std::clamp((clearance_m - margins.pass_m) / (margins.comfort_m - margins.pass_m), 0.0, 1.0);
  const double free_m = freeM(near, kBlockedShare * margins.pass_m) - kStandOffM * size;
  const Velocity velocity = follower_->steer(pose, situation.limit, room, free_m);
  if (velocity.isZero()) {
    stirred_ = {situation.odometry, now_s};
    return {.status = "waiting for the way to clear"};
  }
  const Sweep sweep(*floor_, near);
  if (now_s - stirred_.value().time_s > kStuckS) getUnstuck(situation, sweep, pose);
  if (!sweep.isClear(pose, velocity, kSweepAheadM * size)) {
    // Turning towards the path first often gives the room that the curve lacks.
    const Velocity spin{0, std::copysign(situation.limit.turn_rad_per_s / 2, velocity.turn_rad_per_s)};
    const bool spins =
        velocity.forward_m_per_s != 0 && sweep.isClear(pose, spin, kSweepAheadM * size) &&
        std::abs(directionOf(pose.toInner(follower_->placeAhead(floor_->body().half_width_m)))) > kStirRad;
    return {.velocity = spins ? spin : Velocity(), .status = "making room"};
  }
  if (situation.is_held) return {.velocity = velocity, .status = "waiting for the way to clear"};
  const bool is_on_detour = last_detour_ && length(*last_detour_ - pose.position) < kSameObstacleM * size;
  return {.velocity = velocity, .status = is_on_detour ? detour_ : "going to " + goal_.name};
}

}  // namespace cairn::navigate
