#pragma once

#include <cstdint>
#include <optional>

#include "core/common/geometry.h"

namespace cairn {

/// How the robot came to a record or a sample. Later values outrank earlier ones.
enum class Motion : uint8_t { kForward, kTurning, kReversing, kJump };

/// Turns odometry into travel: a path length that never falls, and does not grow while a standing robot jitters.
/// A jump adds no travel: a leap that no robot drives between two records, or a sudden return to the origin, as when
/// odometry is reset.
class Odometer {
 public:
  static constexpr double kJitterM = 0.04;
  static constexpr double kJumpM = 5;

  Motion moveTo(const Pose& pose);
  /// For a log that has only a distance, which falls while the robot reverses. Travel starts at the first distance.
  Motion moveTo(double distance_m);
  /// Makes the next move a jump.
  void breakOff() { broken_ = true; }

  [[nodiscard]] double travelM() const { return travel_m_; }

 private:
  [[nodiscard]] bool isReset(const Pose& pose, double step_m) const;

  /// The last place that was clearly apart from the one before, and the travel up to it.
  std::optional<Point> anchor_;
  double anchor_travel_m_ = 0;
  double travel_m_ = 0;
  /// The longest of the recent steps, fading with travel.
  double stride_m_ = 0;
  bool broken_ = false;
  Motion direction_ = Motion::kForward;
};

}  // namespace cairn
