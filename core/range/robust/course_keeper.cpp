#include "core/range/robust/course_keeper.h"

namespace cairn::range {
namespace {

/// Backing up by less than this is a manoeuvre over ground that was already seen. More is a drive in reverse.
constexpr double kLongestRetreatHorizons = 2;
/// A wheeled robot's odometry slips sideways too, but not for this long.
constexpr double kShortestSlideHorizons = 0.4;
constexpr double kAcrossRad = radians(30);
constexpr double kBackwardsRad = radians(110);

}  // namespace

CourseKeeper::CourseKeeper(const Scale& scale)
    : longest_retreat_(scale.wholeSamples(kLongestRetreatHorizons)),
      shortest_slide_(scale.wholeSamples(kShortestSlideHorizons)) {}

Motion CourseKeeper::follow(Motion motion, double bearing_rad) {
  if (motion == Motion::kJump) {
    led_samples_ = 0;
    return motion;
  }
  const double off_rad = std::abs(wrapped(bearing_rad - lead_rad_));
  if (off_rad > kBackwardsRad)
    return owed_samples_ < std::min(led_samples_, longest_retreat_) ? Motion::kReversing : leadWith(bearing_rad);
  const bool slides = off_rad > kAcrossRad && motion != Motion::kTurning;
  slid_samples_ = slides ? slid_samples_ + 1 : 0;
  if (slid_samples_ > std::min(led_samples_, shortest_slide_)) return leadWith(bearing_rad);
  ++led_samples_;
  return motion;
}

Motion CourseKeeper::leadWith(double bearing_rad) {
  // Most robots drive along their axes, and one step is too short to tell the direction well.
  const double axis_rad = std::round(bearing_rad / (kPi / 2)) * kPi / 2;
  lead_rad_ = std::abs(bearing_rad - axis_rad) < kAcrossRad ? axis_rad : bearing_rad;
  owed_samples_ = led_samples_ = slid_samples_ = 0;
  return Motion::kTurning;
}

}  // namespace cairn::range
