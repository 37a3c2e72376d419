#include "core/common/heading_check.h"

#include "core/common/statistics.h"

namespace cairn {
namespace {

constexpr double kLegM = 0.25;
constexpr double kSharpestLegRad = radians(30);
constexpr size_t kFewestLegs = 12;
constexpr size_t kMostLegs = 5000;
// Three legs in four must agree.
constexpr double kAgreeingShare = 0.75;
constexpr double kLeastContradictionRad = radians(2);
constexpr double kWidestAgreementRad = radians(12);
constexpr double kUnrelatedRad = radians(40);
constexpr double kAskewRad = radians(30);
constexpr double kSnapToAxisRad = radians(5);

struct Leg {
  double course_rad;
  double heading_rad;
};

std::vector<Leg> legsOf(const RangeLog& log) {
  std::vector<Leg> legs;
  size_t start = 0;
  for (size_t record = 1; record < log.size() && legs.size() < kMostLegs; ++record) {
    if (log.motions()[record] == Motion::kJump) start = record;
    if (log.travelM()[record] - log.travelM()[start] < kLegM) continue;
    const Pose from = log.pose(start);
    const Pose to = log.pose(record);
    const double turn_rad = wrapped(to.heading_rad - from.heading_rad);
    if (std::abs(turn_rad) < kSharpestLegRad && length(to.position - from.position) > kLegM / 2) {
      legs.push_back({directionOf(to.position - from.position), from.heading_rad + turn_rad / 2});
    }
    start = record;
  }
  return legs;
}

struct HeadingFit {
  double offset_rad;
  double spread_rad;
};

// Fits course = offset + sense * heading. Doubled angles make reversing fit too; the offset is for driving ahead.
HeadingFit fitHeadings(const std::vector<Leg>& legs, double sense) {
  Point sum;
  Point doubled_sum;
  for (const Leg& leg : legs) {
    const Point offset = unitVector(leg.course_rad - sense * leg.heading_rad);
    sum = sum + offset;
    doubled_sum = doubled_sum + Point{offset.x_m * offset.x_m - offset.y_m * offset.y_m, 2 * offset.x_m * offset.y_m};
  }
  double offset_rad = directionOf(doubled_sum) / 2;
  if (dot(sum, unitVector(offset_rad)) < 0) offset_rad = wrapped(offset_rad + kPi);
  std::vector<double> misses_rad;
  misses_rad.reserve(legs.size());
  for (const Leg& leg : legs) {
    misses_rad.push_back(std::abs(std::remainder(leg.course_rad - sense * leg.heading_rad - offset_rad, kPi)));
  }
  return {offset_rad, quantile(std::move(misses_rad), kAgreeingShare)};
}

}  // namespace

HeadingVerdict checkHeadings(const RangeLog& log) {
  const std::vector<Leg> legs = log.hasPoses() ? legsOf(log) : std::vector<Leg>();
  if (legs.size() < kFewestLegs) return {};
  const HeadingFit as_stated = fitHeadings(legs, 1);
  const HeadingVerdict counter_clockwise{.unrelated = as_stated.spread_rad > kUnrelatedRad,
                                         .askew = std::abs(std::remainder(as_stated.offset_rad, kPi)) > kAskewRad};
  if (as_stated.spread_rad < kLeastContradictionRad) return counter_clockwise;
  const HeadingFit clockwise = fitHeadings(legs, -1);
  if (clockwise.spread_rad > std::min(kWidestAgreementRad, as_stated.spread_rad / 3)) return counter_clockwise;
  const double off_axis_rad = std::remainder(clockwise.offset_rad, kPi / 2);
  return {clockwise.offset_rad - (std::abs(off_axis_rad) < kSnapToAxisRad ? off_axis_rad : 0)};
}

}  // namespace cairn
