#pragma once

#include <map>

#include "core/navigate/planner.h"

namespace cairn::navigate {

/// A place that is not as the plan shows it, or as it was on the lap before.
struct Change {
  enum class Kind { kAppeared, kStillThere, kGone };

  Kind kind = Kind::kAppeared;
  Point place;
};

std::string describe(const Change& change);

/// Points within `link_m` of each other form a group. Smaller groups than `least_count` are left out.
std::vector<Point> middlesOfGroups(std::vector<Point> points, double link_m, size_t least_count);

/// Finds what has changed from lap to lap. A laser also finds what the plan shows but its beams pass through, such as a
/// door that is open now; a sonar's silence proves nothing.
class ChangeSurvey {
 public:
  explicit ChangeSurvey(FloorPointer floor) : floor_(std::move(floor)) {}

  /// Takes the log's newest record. The odometry's origin lies at `origin` on the plan.
  void observe(const RangeLog& log, const Pose& origin);
  /// The robot was not where it was thought to be.
  void retract() { walls_.clear(); }
  /// `things` were found on this lap, and are not on the plan.
  std::vector<Change> finishLap(const std::vector<Point>& things);

 private:
  struct Tally {
    Point place;
    int passes = 0;
    int echoes = 0;
  };

  Tally& tallyAt(Point place);

  FloorPointer floor_;
  std::map<std::pair<int, int>, Tally> walls_;
  Polyline track_;
  std::vector<Point> things_before_;
};

}  // namespace cairn::navigate
