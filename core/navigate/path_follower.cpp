#include "core/navigate/path_follower.h"

#include <algorithm>

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide.
constexpr double kNearestLookM = 0.25;
constexpr double kFarthestLookM = 0.55;
constexpr double kArrivedM = 0.025;
// Nearer than this, a goal that lies abeam is not worth turning for.
constexpr double kNearEnoughM = 0.07;

constexpr double kSpinFromRad = radians(45);
constexpr double kSpinUntilRad = radians(10);
constexpr double kNarrowSpeedShare = 0.45;
constexpr double kSlowestShare = 0.12;
constexpr double kApproachPerS = 1;

}  // namespace

Velocity onCurve(double speed_m_per_s, double curvature_rad_per_m, const Velocity& limit) {
  const double speed =
      std::min({speed_m_per_s, limit.forward_m_per_s, limit.turn_rad_per_s / (std::abs(curvature_rad_per_m) + 1e-9)});
  return {speed, speed * curvature_rad_per_m};
}

Velocity spinBy(double error_rad, const Velocity& limit) {
  return {0, std::clamp(2 * error_rad, -limit.turn_rad_per_s, limit.turn_rad_per_s)};
}

PathFollower::PathFollower(Polyline path, double size) : path_(std::move(path)), along_m_{0}, size_(size) {
  for (size_t i = 1; i < path_.size(); ++i) along_m_.push_back(along_m_.back() + length(path_[i] - path_[i - 1]));
}

void PathFollower::advance(Point position) {
  for (;; ++next_) {
    const double part_m = along_m_[next_] - along_m_[next_ - 1];
    const double ahead_m = dot(position - path_[next_ - 1], path_[next_] - path_[next_ - 1]) / std::max(part_m, 1e-9);
    at_m_ = std::max(at_m_, along_m_[next_ - 1] + std::min(ahead_m, part_m));
    // A path that doubles back has a next place which is near, yet never ahead.
    const bool is_passed = ahead_m >= part_m || length(position - path_[next_]) < kNearestLookM * size_ / 2;
    if (!is_passed || next_ + 1 == path_.size()) return;
  }
}

Point PathFollower::placeAhead(double distance_m) const {
  const double wanted_m = at_m_ + distance_m;
  const auto after = static_cast<size_t>(std::ranges::upper_bound(along_m_, wanted_m) - along_m_.begin());
  if (after == path_.size()) return path_.back();
  const double share = (wanted_m - along_m_[after - 1]) / (along_m_[after] - along_m_[after - 1]);
  return path_[after - 1] + share * (path_[after] - path_[after - 1]);
}

bool PathFollower::hasArrived(const Pose& pose) const {
  const Point goal = pose.toInner(path_.back());
  const double within_m = std::abs(directionOf(goal)) > kSpinFromRad ? kNearEnoughM : kArrivedM;
  return leftM() < kFarthestLookM * size_ && length(goal) < within_m * size_;
}

Velocity PathFollower::steer(const Pose& pose, const Velocity& limit, double room, double free_m) {
  const double look_m = size_ * std::lerp(kNearestLookM, kFarthestLookM, room);
  const Point aim = pose.toInner(placeAhead(look_m));
  const double error_rad = directionOf(aim);
  if (std::abs(error_rad) > (spin_ == 0 ? kSpinFromRad : kSpinUntilRad)) {
    // With the aim behind, noise in the pose would otherwise change the side again and again.
    if (spin_ == 0 || std::abs(error_rad) < kPi / 2) spin_ = std::copysign(1, error_rad);
    return spinBy(spin_ * std::abs(error_rad), limit);
  }
  spin_ = 0;
  if (free_m <= 0) return {};
  const double left_m = std::min(free_m, leftM() < look_m ? length(aim) : leftM());
  const double speed_m_per_s =
      std::min(limit.forward_m_per_s * std::lerp(kNarrowSpeedShare, 1, room), kApproachPerS * left_m);
  return onCurve(std::max(speed_m_per_s, kSlowestShare * limit.forward_m_per_s), 2 * aim.y_m / dot(aim, aim), limit);
}

}  // namespace cairn::navigate
