#pragma once

#include "core/range/stages.h"

namespace cairn::range {

/// Headings nearer than this show the same walls.
inline constexpr double kSameViewRad = radians(10);

/// Tells, sample by sample, which way the robot goes, whether that is new ground, and whether it still sees what it
/// saw.
class CourseKeeper {
 public:
  CourseKeeper() = default;
  explicit CourseKeeper(const Scale& scale);

  /// For a robot that may drive sideways or in reverse; call it before next(). `bearing_rad` is that of the sample's
  /// step, from the robot's front. Returns the motion as it is for the side that leads.
  Motion follow(Motion motion, double bearing_rad);
  /// The bearing of the side that leads.
  [[nodiscard]] double leadRad() const { return lead_rad_; }

  /// `heading_rad` is the robot's own.
  Course next(Motion motion, double heading_rad) {
    constexpr double kOtherWayRad = radians(45);
    const auto turn_from = [&](double other_rad) { return std::abs(wrapped(heading_rad + lead_rad_ - other_rad)); };
    if (owed_samples_ > 0) [[unlikely]] {
      if (motion == Motion::kJump || turn_from(reversed_rad_) > kOtherWayRad) owed_samples_ = 0;
    }
    Ground ground = Ground::kNewStretch;
    if (motion == Motion::kReversing) {
      ++owed_samples_;
      reversed_rad_ = heading_rad + lead_rad_;
      ground = Ground::kRetraced;
    } else if (owed_samples_ > 0) {
      --owed_samples_;
      ground = Ground::kRetraced;
    } else if (motion != Motion::kJump && last_.ground != Ground::kRetraced) {
      // A spin that ends as it began breaks nothing.
      if (motion == Motion::kForward || turn_from(last_.heading_rad) < kSameViewRad) ground = Ground::kOnward;
    }
    last_ = {static_cast<float>(wrapped(heading_rad + lead_rad_)), ground};
    return last_;
  }

 private:
  Motion leadWith(double bearing_rad);

  /// As after retraced ground, the first sample begins a stretch.
  Course last_{.ground = Ground::kRetraced};
  /// How many samples the robot is behind the place where it began to reverse, and how it faced as it did.
  size_t owed_samples_ = 0;
  double reversed_rad_ = 0;

  size_t longest_retreat_ = 0;
  size_t shortest_slide_ = 0;
  double lead_rad_ = 0;
  /// Samples since that side took the lead, and the latest in a row that went across it.
  size_t led_samples_ = 0;
  size_t slid_samples_ = 0;
};

}  // namespace cairn::range
