#pragma once

#include "core/navigate/planner.h"

namespace cairn::navigate {

/// Keeps a robot on a path by pure pursuit. It turns on the spot where the path leaves at a sharp angle, and looks
/// less far ahead and drives more slowly where there is little room.
class PathFollower {
 public:
  /// `size` is Floor::size().
  PathFollower(Polyline path, double size);

  /// Moves the robot's place along the path, and never back.
  void advance(Point position);
  /// `room` runs from 0 at the least clearance to 1 in the open. The robot halts after `free_m` more of the path.
  Velocity steer(const Pose& pose, const Velocity& limit, double room, double free_m);

  [[nodiscard]] std::span<const Point> rest() const { return std::span(path_).subspan(next_ - 1); }
  [[nodiscard]] Point end() const { return path_.back(); }
  [[nodiscard]] double leftM() const { return along_m_.back() - at_m_; }
  [[nodiscard]] Point placeAhead(double distance_m) const;
  [[nodiscard]] bool hasArrived(const Pose& pose) const;

 private:
  Polyline path_;
  std::vector<double> along_m_;
  double size_;
  size_t next_ = 1;
  double at_m_ = 0;
  /// The side that it is turning to on the spot: 1, -1 or 0.
  double spin_ = 0;
};

/// Slows down rather than leave the curve.
Velocity onCurve(double speed_m_per_s, double curvature_rad_per_m, const Velocity& limit);
/// Turns on the spot, more slowly as the error shrinks.
Velocity spinBy(double error_rad, const Velocity& limit);

}  // namespace cairn::navigate
