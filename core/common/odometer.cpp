#include "core/common/odometer.h"

#include <algorithm>

namespace cairn {

Motion Odometer::moveTo(const Pose& pose) {
  const Point step = pose.position - anchor_.value_or(pose.position);
  const double step_m = length(step);
  if (!anchor_ || step_m > kJumpM) {
    const Motion motion = anchor_ ? Motion::kJump : Motion::kForward;
    anchor_ = pose.position;
    anchor_travel_m_ = travel_m_;
    return motion;
  }
  travel_m_ = std::max(travel_m_, anchor_travel_m_ + step_m);
  if (step_m >= kJitterM) {
    // Sideways motion, of a robot that can do it, is not reversing.
    const bool backwards = dot(step, unitVector(pose.heading_rad)) < -0.3 * step_m;
    direction_ = backwards ? Motion::kReversing : Motion::kForward;
    anchor_ = pose.position;
    anchor_travel_m_ += step_m;
  }
  return direction_;
}

Motion Odometer::moveTo(double distance_m) {
  if (!anchor_) travel_m_ = distance_m;
  return moveTo(Pose{{distance_m, 0}, 0});
}

}  // namespace cairn
