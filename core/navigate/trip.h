#pragma once

#include "core/navigate/manoeuvre.h"
#include "core/navigate/obstacles.h"
#include "core/navigate/path_follower.h"

namespace cairn::navigate {

/// Drives a robot that knows its place to one goal. It waits for what blocks the path, goes round it if it stays,
/// takes another way if it must, and gives up with the reason if there is none.
class Trip {
 public:
  /// With a `way`, such as a taught route, the robot joins it at its start and leaves it only to go round obstacles.
  /// `obstacles` must outlive this, and is kept up to date by the caller.
  Trip(FloorPointer floor, Obstacles& obstacles, Goal goal, Polyline way = {});

  /// `pose` is the robot's on the floor, now.
  Steering steer(const Situation& situation, const Pose& pose);
  /// After a pause, or after the robot was lost: plans anew, and forgets how long it has waited.
  void restart();
  /// Goes on over the same plan with other zones.
  void moveTo(FloorPointer floor) {
    floor_ = std::move(floor);
    restart();
  }

  /// From the robot on; empty before the first steer().
  [[nodiscard]] std::span<const Point> path() const { return follower_ ? follower_->rest() : std::span<const Point>(); }

 private:
  struct Moment {
    Pose odometry;
    double time_s = 0;
  };

  [[nodiscard]] Result<Polyline> plan(Point from, bool minds_obstacles) const;
  void follow(Polyline path);
  /// Along the path to the first place with less clearance than this from the obstacles; infinite if none is near.
  [[nodiscard]] double freeM(std::span<const Point> near, double clearance_m) const;
  void lookForDetour(const Pose& pose, double now_s, bool is_blocked);
  void getUnstuck(const Situation& situation, const Sweep& sweep, const Pose& pose);
  [[nodiscard]] Steering giveUp(const std::string& cause) const;

  FloorPointer floor_;
  Obstacles& obstacles_;
  Goal goal_;
  Polyline way_;
  /// The first place of the way that is still to come.
  size_t way_next_ = 0;
  std::optional<PathFollower> follower_;
  std::optional<Manoeuvre> manoeuvre_;

  std::optional<double> blocked_since_s_;
  double next_plan_s_ = 0;
  std::optional<Point> last_detour_;
  int forgettings_ = 0;
  /// When the robot last stirred, and when it last got somewhere.
  std::optional<Moment> stirred_;
  std::optional<Moment> advanced_;
  int times_stuck_ = 0;
  /// Places where the robot got stuck again and again, though its sensors show no obstacle.
  std::vector<Point> impasses_;
  std::string detour_;
};

}  // namespace cairn::navigate
