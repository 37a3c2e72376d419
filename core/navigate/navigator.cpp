#include "core/navigate/navigator.h"

#include <utility>

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide.
constexpr double kWorthCorrectingM = 0.08;
constexpr int kMostCorrections = 2;
// An arrival is claimed only after the robot has stood for a moment, and is still sure of its place.
constexpr double kSettleS = 0.7;
constexpr double kLargestArrivalSigmaM = 0.25;

constexpr double kLookAroundS = 3;
constexpr double kFirstFixPatienceS = 10;
constexpr double kLostPatienceS = 60;
constexpr double kLongestSearchS = 300;
constexpr double kCreepShare = 0.5;

/// Whether a reading shows something in the lane that the robot would drive into next.
bool isLaneBlocked(const Situation& situation) {
  const Body& body = situation.body;
  const auto ranges_m = situation.log.rangesM(situation.log.size() - 1);
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    const Point echo = situation.log.rig().sensors[i].mount.toOuter(Point{ranges_m[i], 0});
    if (echo.x_m > 0 && echo.x_m < body.front_m + 2.5 * body.half_width_m &&
        std::abs(echo.y_m) < 1.4 * body.half_width_m)
      return true;
  }
  return false;
}

}  // namespace

Result<Polyline> planRound(const Floor& floor, Point from, const Round& round) {
  return guarded([&] {
    Polyline whole = {from};
    const auto extend = [&](const Polyline& part) { whole.insert(whole.end(), part.begin(), part.end()); };
    for (size_t i = 0; i < round.stops.size() + (round.laps == 1 ? 0 : 1); ++i) {
      const Stop& stop = round.stops[i % round.stops.size()];
      const Goal first =
          stop.way.empty() ? stop.goal : Goal::ofMark("the start of " + stop.goal.name, stop.way.front());
      extend(orThrow(planPath(floor, whole.back(), first)));
      if (i < round.stops.size()) extend(stop.way);
    }
    return whole;
  });
}

void RoundControl::setFloor(FloorPointer floor) {
  const std::scoped_lock lock(mutex_);
  floor_ = std::move(floor);
}

FloorPointer RoundControl::takeFloor() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(floor_, nullptr);
}

RoundReport RoundControl::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

void RoundControl::publish(RoundReport report) {
  const std::scoped_lock lock(mutex_);
  report_ = std::move(report);
}

Navigator::Navigator(FloorPointer floor, std::shared_ptr<const PlanTracking> tracking, Round round)
    : floor_(std::move(floor)),
      tracking_(std::move(tracking)),
      round_(std::move(round)),
      obstacles_(floor_),
      survey_(floor_) {
  if (round_.stops.empty()) throw Error("a round needs at least one stop");
}

Steering Navigator::steer(const Situation& situation) {
  Steering steering = decide(situation);
  const std::span<const Point> path = trip_ && !arrival_ ? trip_->path() : std::span<const Point>();
  report_.path.assign(path.begin(), path.end());
  report_.obstacles = obstacles_.points();
  control_->publish(report_);
  return steering;
}

Steering Navigator::decide(const Situation& situation) {
  const Whereabouts where = tracking_->whereabouts();
  if (const FloorPointer floor = control_->takeFloor()) {
    floor_ = floor;
    if (trip_ && !arrival_) trip_->moveTo(floor);
  }
  if (control_->isPaused()) {
    if (trip_ && !arrival_) trip_->restart();
    unlocated_since_s_.reset();
    return {.status = "paused"};
  }
  if (!where.estimate.isLocated() || !where.log.isSameRun(situation.log) || isStale(situation.log, where.records)) {
    if (trip_ && !arrival_) trip_->restart();
    // What was sensed just before the robot knew that it was lost lies in the wrong place.
    if (!where.estimate.isLocated()) obstacles_.clear();
    if (!where.estimate.isLocated()) survey_.retract();
    return search(situation, where);
  }
  unlocated_since_s_.reset();
  crept_from_m_.reset();
  if (!has_set_out_) {
    const auto whole = planRound(*floor_, where.origin.toOuter(situation.odometry.position), round_);
    if (!whole) return {.ending = whole.error().what(), .gave_up = true};
    has_set_out_ = true;
  }
  obstacles_.observe(situation.log, where.origin);
  survey_.observe(situation.log, where.origin);
  return visit(situation, where);
}

Steering Navigator::search(const Situation& situation, const Whereabouts& where) {
  if (!unlocated_since_s_) unlocated_since_s_ = situation.time_s;
  const double spent_s = situation.time_s - *unlocated_since_s_;
  const double travel_m = situation.log.travelM().back();
  if (crept_from_m_) crept_m_ += std::max(0.0, travel_m - *std::exchange(crept_from_m_, std::nullopt));
  // A robot that does not know its place cannot keep off a zone, which may be stairs.
  const bool may_creep = crept_m_ < round_.search_m && spent_s < kLongestSearchS && !floor_->hasZones();
  if (may_creep && spent_s > kLookAroundS && !where.estimate.isLocated()) {
    const Velocity& limit = situation.limit;
    crept_from_m_ = travel_m;
    const bool turns = isLaneBlocked(situation) || situation.is_held;
    return {.velocity = turns ? Velocity{0, kCreepShare * limit.turn_rad_per_s}
                              : Velocity{kCreepShare * limit.forward_m_per_s, 0},
            .status = "creeping, to find out where it is"};
  }
  if (!may_creep && spent_s > (has_set_out_ ? kLostPatienceS : kFirstFixPatienceS)) {
    return {.ending = has_set_out_ ? "the robot is lost" : "the robot cannot tell where on the plan it is",
            .gave_up = true};
  }
  return {.status = has_set_out_ ? "lost, and standing still" : "standing until it knows where it is"};
}

Steering Navigator::visit(const Situation& situation, const Whereabouts& where) {
  const Stop& stop = round_.stops[report_.stop];
  const Pose pose = where.origin.toOuter(situation.odometry);
  if (!trip_) trip_.emplace(floor_, obstacles_, stop.goal, stop.way);
  if (!arrival_) {
    Steering steering = trip_->steer(situation, pose);
    if (steering.ending.empty()) return steering;
    if (steering.gave_up) return leaveStop(steering);
    arrival_ = std::move(steering);
    arrived_s_ = situation.time_s;
  }
  const double stood_s = situation.time_s - arrived_s_;
  if (stood_s < kSettleS) return {.status = "arriving at " + stop.goal.name};
  if (!has_announced_) {
    const double off_m = length(trip_->path().back() - pose.position);
    if (off_m > kWorthCorrectingM * floor_->size() &&
        (corrections_++ < kMostCorrections || off_m > stop.goal.reach_m)) {
      trip_.emplace(floor_, obstacles_, stop.goal);
      arrival_.reset();
      return {.status = "arriving at " + stop.goal.name};
    }
    if (where.estimate.sigmaM() > kLargestArrivalSigmaM) {
      return leaveStop({.ending = fmt::format("the robot should be at {}, but knows its place only to {:.1f} m",
                                              stop.goal.name, 2 * where.estimate.sigmaM()),
                        .gave_up = true});
    }
    has_announced_ = true;
    if (round_.stops.size() > 1 || round_.laps != 1) tell(arrival_->ending);
  }
  if (stood_s < stop.wait_s)
    return {.status = fmt::format("waiting at {} for {:.0f} s", stop.goal.name, stop.wait_s - stood_s)};
  return leaveStop(Steering(*arrival_));
}

Steering Navigator::leaveStop(const Steering& outcome) {
  failures_in_a_row_ = outcome.gave_up ? failures_in_a_row_ + 1 : 0;
  if (outcome.gave_up && (round_.laps == 1 || failures_in_a_row_ >= round_.stops.size())) return outcome;
  if (outcome.gave_up) tell("a stop is left out: " + outcome.ending);
  trip_.reset();
  arrival_.reset();
  corrections_ = 0;
  has_announced_ = false;
  if (++report_.stop < round_.stops.size()) return {.status = "setting out"};

  report_.changes = survey_.finishLap(obstacles_.lastingThings());
  for (const Change& change : report_.changes) tell(describe(change));
  obstacles_.clear();
  report_.stop = 0;
  return ++report_.lap == round_.laps ? outcome : Steering{.status = "setting out"};
}

void Navigator::tell(std::string news) {
  auto all = std::make_shared<std::vector<std::string>>(*report_.news);
  all->push_back(std::move(news));
  report_.news = std::move(all);
}

}  // namespace cairn::navigate
