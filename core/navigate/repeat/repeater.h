#pragma once

#include "core/common/drive.h"
#include "core/navigate/repeat/course.h"
#include "core/route/locator.h"

namespace cairn::route {

/// Stands for the route's first place, unless a mark has this name.
inline constexpr const char* kStartGoal = "start";

/// The mark, or else the route's end. Throws Error if there is no such mark.
Mark goalOn(const Route& route, const std::optional<std::string>& mark);

/// Drives a robot along a route, from wherever on it the robot stands. Obstacles are the safety guard's to stop for.
class Repeater final : public Pilot {
 public:
  /// What the cameras have shown since the last call, if anything. Its offset is from the odometry that is passed.
  using Eyes = std::function<std::optional<Views>(const Pose& odometry)>;
  /// Gets each record's answer.
  using Listener = std::function<void(const Fix&)>;

  enum class Outcome { kUnderWay, kArrived, kNotFound, kLost };

  /// Drives to the mark, or else to the end. Throws Error if the route has no headings or no such mark.
  Repeater(AtlasPointer atlas, const Settings& settings, const std::optional<std::string>& mark = {}, Eyes eyes = {},
           Listener listener = {});

  Steering steer(const Situation& situation) override;
  [[nodiscard]] Outcome outcome() const { return outcome_; }

 private:
  /// False while there are older records still to be taken.
  bool catchUp(const Situation& situation);
  Steering search(const Situation& situation);
  Steering drive(const Pose& pose, const Velocity& limit);
  Steering end(Outcome outcome, std::string why);

  AtlasPointer atlas_;
  Settings settings_;
  Mark goal_;
  Eyes eyes_;
  Listener listener_;
  std::optional<Locator> locator_;
  RangeLog first_log_;
  double started_s_ = 0;

  /// Planned once the robot is located.
  std::optional<std::vector<Leg>> legs_;
  bool ends_facing_ahead_ = true;
  size_t leg_ = 0;
  double along_m_ = 0;
  bool is_spinning_ = true;
  Outcome outcome_ = Outcome::kUnderWay;
  std::string ending_;
};

}  // namespace cairn::route
