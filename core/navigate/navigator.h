#pragma once

#include <atomic>

#include "core/navigate/changes.h"
#include "core/navigate/plan_tracking.h"
#include "core/navigate/trip.h"

namespace cairn::navigate {

struct Stop {
  Goal goal;
  double wait_s = 0;
  /// A taught route that leads to the goal; empty to take the best path.
  Polyline way;
};

/// A list of stops. A single goal is a round of one.
struct Round {
  std::vector<Stop> stops;
  /// Zero patrols until it is ended. On a patrol, a stop that cannot be reached is left out of that lap.
  int laps = 1;
  /// How far a robot that does not know its place may creep in all, to find it. It never does on a plan with zones.
  double search_m = 0;
};

/// A path through each stop in turn. A failure names the first that cannot be reached, and says why.
[[nodiscard]] Result<Polyline> planRound(const Floor& floor, Point from, const Round& round);

/// How a round is going.
struct RoundReport {
  /// Both count from zero.
  int lap = 0;
  size_t stop = 0;
  /// From the robot to the next stop.
  Polyline path;
  std::vector<Point> obstacles;
  /// Found on the last lap that was finished.
  std::vector<Change> changes;
  /// Arrivals, stops that were left out, and changes, in words for the user. It only grows.
  std::shared_ptr<const std::vector<std::string>> news = std::make_shared<std::vector<std::string>>();
};

/// What a Navigator shares with its user, on any thread.
class RoundControl {
 public:
  void setPaused(bool paused) { is_paused_ = paused; }
  [[nodiscard]] bool isPaused() const { return is_paused_; }
  /// The same plan with other zones.
  void setFloor(FloorPointer floor);
  /// Null unless one was set since the last call.
  FloorPointer takeFloor();
  [[nodiscard]] RoundReport report() const;
  void publish(RoundReport report);

 private:
  std::atomic<bool> is_paused_ = false;
  mutable std::mutex mutex_;
  RoundReport report_;
  FloorPointer floor_;
};

/// Drives a round on a plan. It refuses a round with a stop that cannot be reached before it moves, stands still while
/// the robot is lost, and goes on when it is found.
class Navigator final : public Pilot {
 public:
  /// Someone else feeds the tracking. The round has at least one stop.
  Navigator(FloorPointer floor, std::shared_ptr<const PlanTracking> tracking, Round round);

  Steering steer(const Situation& situation) override;
  [[nodiscard]] bool avoidsObstacles() const override { return true; }
  [[nodiscard]] const std::shared_ptr<RoundControl>& control() const { return control_; }

 private:
  Steering decide(const Situation& situation);
  Steering search(const Situation& situation, const Whereabouts& where);
  Steering visit(const Situation& situation, const Whereabouts& where);
  Steering leaveStop(const Steering& outcome);
  void tell(std::string news);

  FloorPointer floor_;
  std::shared_ptr<const PlanTracking> tracking_;
  Round round_;
  std::shared_ptr<RoundControl> control_ = std::make_shared<RoundControl>();
  RoundReport report_;
  Obstacles obstacles_;
  ChangeSurvey survey_;

  bool has_set_out_ = false;
  std::optional<double> unlocated_since_s_;
  double crept_m_ = 0;
  /// The travel at the last step, if that was a step of the search.
  std::optional<double> crept_from_m_;
  std::optional<Trip> trip_;
  /// How the trip to this stop ended, and when.
  std::optional<Steering> arrival_;
  double arrived_s_ = 0;
  int corrections_ = 0;
  bool has_announced_ = false;
  size_t failures_in_a_row_ = 0;
};

}  // namespace cairn::navigate
