#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "core/common/geometry.h"

namespace cairn {

inline constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();

/// How the robot came to a record or a sample. Later values outrank earlier ones.
enum class Motion : uint8_t { kForward, kTurning, kReversing, kJump };

/// Turns odometry into travel: a path length that never falls, and does not grow while a standing robot jitters.
/// A jump adds no travel: a leap that no robot drives between two records, or a sudden return to the origin, as when
/// odometry is reset.
class Odometer {
 public:
  static constexpr double kJitterM = 0.04;
  static constexpr double kJumpM = 5;

  Motion moveTo(const Pose& pose, double time_s = kNoTime);
  /// For a log that has only a distance, which falls while the robot reverses. Travel starts at the first distance.
  Motion moveTo(double distance_m, double time_s = kNoTime);
  /// Makes the next move a jump.
  void breakOff() { broken_ = true; }

  [[nodiscard]] double travelM() const { return travel_m_; }

  /// Whether a step of this length to `pose` looks like a return to the origin.
  static bool endsAtOrigin(const Pose& pose, double step_m);

 private:
  [[nodiscard]] bool isJump(const Pose& pose, double step_m, double elapsed_s) const;

  /// The last place that was clearly apart from the one before, and the travel up to it.
  std::optional<Point> anchor_;
  double anchor_travel_m_ = 0;
  double travel_m_ = 0;
  /// The longest of the recent steps.
  double stride_m_ = 0;
  double time_s_ = kNoTime;
  bool broken_ = false;
  Motion direction_ = Motion::kForward;
};

}  // namespace cairn
