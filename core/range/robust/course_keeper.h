#pragma once

#include "core/range/stages.h"

namespace cairn::range {

/// Headings nearer than this show the same walls.
inline constexpr double kSameViewRad = radians(10);

/// Tells, sample by sample, whether the robot is on new ground and still sees what it saw.
class CourseKeeper {
 public:
  Course next(Motion motion, double heading_rad) {
    constexpr double kOtherWayRad = radians(45);
    const auto turn_from = [&](double other_rad) { return std::abs(wrapped(heading_rad - other_rad)); };
    if (owed_samples_ > 0) [[unlikely]] {
      if (motion == Motion::kJump || turn_from(reversed_rad_) > kOtherWayRad) owed_samples_ = 0;
    }
    Ground ground = Ground::kNewStretch;
    if (motion == Motion::kReversing) {
      ++owed_samples_;
      reversed_rad_ = heading_rad;
      ground = Ground::kRetraced;
    } else if (owed_samples_ > 0) {
      --owed_samples_;
      ground = Ground::kRetraced;
    } else if (motion != Motion::kJump && last_.ground != Ground::kRetraced) {
      // A spin that ends as it began breaks nothing.
      if (motion == Motion::kForward || turn_from(last_.heading_rad) < kSameViewRad) ground = Ground::kOnward;
    }
    last_ = {static_cast<float>(wrapped(heading_rad)), ground};
    return last_;
  }

 private:
  /// As after retraced ground, the first sample begins a stretch.
  Course last_{.ground = Ground::kRetraced};
  /// How many samples the robot is behind the place where it began to reverse, and how it faced as it did.
  size_t owed_samples_ = 0;
  double reversed_rad_ = 0;
};

}  // namespace cairn::range
