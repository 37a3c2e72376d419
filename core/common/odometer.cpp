#include "core/common/odometer.h"

#include <algorithm>
#include <utility>

namespace cairn {
namespace {

constexpr double kStrideFade = 0.97;
constexpr double kLeastSuddenM = 0.3;
constexpr double kLeastSuddenStrides = 4;
constexpr double kFastestMPerS = 8;

// Sideways motion, of a robot that can do it, is not reversing. Parabolas come within 0.06 of sine and cosine, which
// settles nearly every step at a fraction of the cost.
bool isBackwards(Point step, double step_m, double heading_rad) {
  const double half_turns = wrapped(heading_rad) / kPi;
  const double from_side = 0.5 - std::abs(half_turns);
  const Point roughly_ahead{4 * from_side * (1 - std::abs(from_side)), 4 * half_turns * (1 - std::abs(half_turns))};
  return dot(step, roughly_ahead) < 0 && dot(step, unitVector(heading_rad)) < -0.3 * step_m;
}

}  // namespace

bool Odometer::endsAtOrigin(const Pose& pose, double step_m) {
  return step_m > kLeastSuddenM && length(pose.position) < step_m / 4 &&
         std::abs(wrapped(pose.heading_rad)) < radians(20);
}

// A robot that merely drives through its origin, or whose records are stamped in bursts, makes its usual steps.
bool Odometer::isJump(const Pose& pose, double step_m, double elapsed_s) const {
  if (step_m > kJumpM) return true;
  if (stride_m_ == 0 || step_m < kLeastSuddenStrides * stride_m_) return false;
  return endsAtOrigin(pose, step_m) ||
         (elapsed_s > 0 && step_m > std::max(2 * kLeastSuddenM, kFastestMPerS * elapsed_s));
}

Motion Odometer::moveTo(const Pose& pose, double time_s) {
  const Point step = pose.position - anchor_.value_or(pose.position);
  const double step_m = length(step);
  const double elapsed_s = time_s - std::exchange(time_s_, time_s);
  if (std::exchange(broken_, false) || !anchor_ || isJump(pose, step_m, elapsed_s)) {
    const Motion motion = anchor_ ? Motion::kJump : Motion::kForward;
    anchor_ = pose.position;
    anchor_travel_m_ = travel_m_;
    return motion;
  }
  travel_m_ = std::max(travel_m_, anchor_travel_m_ + step_m);
  if (step_m >= kJitterM) {
    direction_ = isBackwards(step, step_m, pose.heading_rad) ? Motion::kReversing : Motion::kForward;
    anchor_ = pose.position;
    anchor_travel_m_ += step_m;
    stride_m_ = std::max(step_m, kStrideFade * stride_m_);
  }
  return direction_;
}

Motion Odometer::moveTo(double distance_m, double time_s) {
  if (!anchor_) travel_m_ = distance_m;
  return moveTo(Pose{{distance_m, 0}, 0}, time_s);
}

}  // namespace cairn
