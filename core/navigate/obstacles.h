#pragma once

#include <map>

#include "core/navigate/floor.h"

namespace cairn::navigate {

/// What the range sensors have found that is not on the plan. A point stays until a beam passes through it.
class Obstacles {
 public:
  explicit Obstacles(FloorPointer floor) : floor_(std::move(floor)) {}

  /// Takes the log's new records. The odometry's origin lies at `origin` on the plan.
  void observe(const RangeLog& log, const Pose& origin);
  void clear() { cells_.clear(); }
  void forgetBeyond(Point place, double distance_m);

  /// Those that were sensed more than once.
  [[nodiscard]] std::vector<Point> points() const;
  [[nodiscard]] std::vector<Point> pointsNear(Point place, double distance_m) const;
  /// The middle of each group of points that stayed in place while it was watched.
  [[nodiscard]] std::vector<Point> lastingThings() const;

 private:
  struct Cell {
    Point place;
    /// In which it was last sensed.
    Point direction;
    double strength = 0;
    double first_s = 0;
    double last_s = 0;
  };

  void clearByLaser(const Rig& rig, std::span<const float> ranges_m, const Pose& pose);
  void clearBySonar(const Rig& rig, std::span<const float> ranges_m, const Pose& pose);
  void mark(const Rig& rig, std::span<const float> ranges_m, const Pose& pose, double time_s);

  FloorPointer floor_;
  std::map<std::pair<int, int>, Cell> cells_;
  size_t records_ = 0;
  /// A laser's bearings, ascending, with their sensors.
  std::vector<std::pair<double, size_t>> bearings_;
  bool is_laser_ = false;
};

}  // namespace cairn::navigate
