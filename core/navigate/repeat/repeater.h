#pragma once

#include "core/navigate/repeat/course.h"
#include "core/navigate/repeat/detour.h"
#include "core/navigate/repeat/route_tracking.h"

namespace cairn::route {

/// Stands for the route's first place, unless a mark has this name.
inline constexpr const char* kStartGoal = "start";

/// The mark, or else the route's end. Throws Error if there is no such mark.
RouteMark goalOn(const Route& route, const std::optional<std::string>& mark);

/// Drives a robot along a route, from wherever on it the robot stands; a closed loop is driven once round. It waits
/// for what blocks the way and goes round it if it stays. It stands still while it does not know its place.
class Repeater final : public Pilot {
 public:
  using Eyes = route::Eyes;
  /// Gets each record's answer.
  using Listener = std::function<void(const Fix&)>;

  enum class Outcome { kUnderWay, kArrived, kNotFound, kLost, kBlocked };

  /// Drives to the mark, or else to the end. Someone else feeds the tracking. Throws Error if the route has no headings
  /// or no such mark.
  Repeater(std::shared_ptr<RouteTracking> tracking, const Settings& settings,
           const std::optional<std::string>& mark = {}, Listener listener = {});
  /// With a tracking of its own, which steer() feeds. That suits a program with a single loop.
  Repeater(AtlasPointer atlas, const Settings& settings, const std::optional<std::string>& mark = {}, Eyes eyes = {},
           Listener listener = {});

  Steering steer(const Situation& situation) override;
  [[nodiscard]] bool avoidsObstacles() const override { return true; }
  [[nodiscard]] Outcome outcome() const { return outcome_; }

 private:
  /// A place on the course.
  struct Station {
    size_t leg = 0;
    double along_m = 0;
  };

  [[nodiscard]] const Atlas& atlas() const { return *tracking_->atlas(); }
  Steering search(const Situation& situation, const RouteTracking::Answer& answer);
  /// On a loop, the end and the start are one place with two poses. This gives the one on the side of `route_m_`.
  Pose poseOnCourse(const Fix& fix);
  void setOut(const Fix& fix);
  Steering drive(const Pose& pose, const Velocity& limit);
  Steering goRound(const Situation& situation, const Pose& origin);
  Steering end(Outcome outcome, std::string why);

  std::shared_ptr<RouteTracking> tracking_;
  bool feeds_tracking_ = false;
  Settings settings_;
  RouteMark goal_;
  Listener listener_;
  std::optional<size_t> records_heard_;

  bool has_set_out_ = false;
  std::optional<double> unlocated_since_s_;
  std::optional<double> unlocated_at_m_;

  /// Planned whenever the robot has been located anew.
  std::optional<std::vector<Leg>> legs_;
  bool ends_facing_ahead_ = true;
  Station at_;
  double route_m_ = 0;
  bool is_spinning_ = true;

  std::optional<double> held_since_s_;
  std::unique_ptr<Detour> detour_;
  Station detour_end_;

  Outcome outcome_ = Outcome::kUnderWay;
  std::string ending_;
};

}  // namespace cairn::route
