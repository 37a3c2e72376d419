#include "core/common/odometer.h"

#include <algorithm>
#include <utility>

namespace cairn {
namespace {

constexpr double kStrideFade = 0.97;
constexpr double kLeastResetM = 0.3;
constexpr double kLeastResetStrides = 4;
constexpr double kMostResetHeadingRad = radians(20);

}  // namespace

// A robot that merely drives through its origin arrives by a step like the ones before.
bool Odometer::isReset(const Pose& pose, double step_m) const {
  return stride_m_ > 0 && step_m > std::max(kLeastResetM, kLeastResetStrides * stride_m_) &&
         length(pose.position) < std::min(2 * stride_m_ + kJitterM, step_m / kLeastResetStrides) &&
         std::abs(wrapped(pose.heading_rad)) < kMostResetHeadingRad;
}

Motion Odometer::moveTo(const Pose& pose) {
  const Point step = pose.position - anchor_.value_or(pose.position);
  const double step_m = length(step);
  if (std::exchange(broken_, false) || !anchor_ || step_m > kJumpM || isReset(pose, step_m)) {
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
    stride_m_ = std::max(step_m, kStrideFade * stride_m_);
  }
  return direction_;
}

Motion Odometer::moveTo(double distance_m) {
  if (!anchor_) travel_m_ = distance_m;
  return moveTo(Pose{{distance_m, 0}, 0});
}

}  // namespace cairn
