#pragma once

#include "core/route/chain.h"

namespace cairn::route {

/// How the robot was driven over some way.
struct Behaviour {
  double speed_m_per_s = 0;
  double curvature_rad_per_m = 0;
};

/// A part of a leg over which speed and steering hardly changed.
struct Stretch {
  double from_m = 0;
  double to_m = 0;
  Behaviour behaviour;
};

/// A part of a course that is driven without stopping. Between legs the robot turns on the spot or changes gear.
struct Leg {
  /// Their headings are the direction of travel, also in reverse.
  std::vector<Pose> poses;
  std::vector<double> along_m;
  std::vector<Stretch> stretches;
  bool reverses = false;

  [[nodiscard]] double lengthM() const { return along_m.back(); }
  [[nodiscard]] Pose poseAt(double at_m) const;
  /// The mean over `blend_m` about the place: a stretch's own within it, and a ramp where two meet.
  [[nodiscard]] Behaviour behaviourAt(double at_m, double blend_m) const;
};

/// The legs from one place on the route to another. To a place behind, the robot turns round and drives forwards.
/// `untimed_speed_m_per_s` stands in where none was taught.
std::vector<Leg> courseBetween(const Chain& chain, double from_m, double to_m, double untimed_speed_m_per_s);

}  // namespace cairn::route
