#include "core/matching/scan_odometry.h"

#include <algorithm>

#include "core/common/odometer.h"

namespace cairn::matching {
namespace {

constexpr double kKeyframeM = 0.3;
constexpr double kKeyframeRad = radians(15);
constexpr double kLocalMapM = 8;
constexpr size_t kFewestSurfels = 8;
// Shares of a scan that fit: against the usual share, below which other starts are tried; and below which it is lost.
constexpr double kPoorShare = 0.8;
constexpr double kLostShare = 0.25;
constexpr double kLeapM = 0.1;
constexpr double kLeapShare = 0.75;

}  // namespace

Match ScanOdometry::bestMatch(const std::vector<UncertainPose>& steps) const {
  const auto count = static_cast<double>(scan_.size());
  const auto start_of = [this](const UncertainPose& step) {
    return UncertainPose{pose_->toOuter(step.pose), step.covariance};
  };
  const UncertainPose expected = start_of(steps.front());
  Match best = matchScan(scan_, map_, expected);
  double to_beat = best.fitting + 1 + 0.02 * count;
  const auto attempt = [&](const UncertainPose& start, double handicap) {
    const Match match = matchScan(scan_, map_, start);
    if (match.fitting - handicap <= to_beat) return;
    to_beat = match.fitting - handicap;
    best = match;
  };
  const auto is_poor = [&] { return best.fitting < kPoorShare * usual_share_ * count; };
  const bool is_surprising = is_poor() || expected.chiSquareOf(best.pose) > 16;
  for (const UncertainPose& step : std::span(steps).subspan(1)) {
    const UncertainPose start = start_of(step);
    const Pose apart = best.pose.toInner(start.pose);
    if (length(apart.position) + 4 * std::abs(apart.heading_rad) < 0.08) continue;
    if (is_surprising || fittingAt(scan_, map_, start.pose, 3) > best.fitting) attempt(start, 0);
  }
  for (double turn_rad = radians(8); turn_rad < radians(45) && is_poor(); turn_rad += radians(8)) {
    for (const double side : {-1.0, 1.0}) {
      attempt({expected.pose.toOuter(Pose{{}, side * turn_rad}), expected.covariance + covarianceOf(0.05, 0.1)},
              0.08 * count);
    }
  }
  // A leap that no way of moving explains needs much of the scan behind it. Less may be someone walking by.
  const bool is_leap = std::ranges::all_of(steps, [&](const UncertainPose& step) {
    return length(start_of(step).pose.position - best.pose.position) > kLeapM + length(step.pose.position) / 2;
  });
  if (!is_leap) return best;
  const Point way = best.pose.position - expected.pose.position;
  // Across the leap, and in heading, the walls may still have their say.
  const Pose stayed{
      best.pose.position - dot(way, unitVector(best.pose.heading_rad)) * unitVector(best.pose.heading_rad),
      best.pose.heading_rad};
  const double fitting = fittingAt(scan_, map_, stayed);
  return fitting > kLeapShare * best.fitting ? Match{stayed, {}, fitting} : best;
}

void ScanOdometry::updateMap() {
  const Pose moved = keyframe_.toInner(*pose_);
  is_keyframe_ = map_.surfels().size() < kFewestSurfels || !is_tracking_ || length(moved.position) > kKeyframeM ||
                 std::abs(moved.heading_rad) > kKeyframeRad;
  if (!is_keyframe_) return;
  travel_m_ += std::min(length(moved.position), 1.0) + 0.02;
  keyframe_ = *pose_;
  map_.add(scan_, *pose_, travel_m_);
  if (travel_m_ < pruned_at_m_ + 1) return;
  pruned_at_m_ = travel_m_;
  map_.forgetBefore(travel_m_ - kLocalMapM);
}

Pose ScanOdometry::take(std::span<const float> ranges_m, const std::optional<Pose>& odometry) {
  scan_ = outline_.scanOf(ranges_m);
  std::optional<Pose> driven;
  if (odometry && odometry_) driven = odometry_->toInner(*odometry);
  if (driven && length(driven->position) > Odometer::kJumpM) driven.reset();
  odometry_ = odometry;
  if (!pose_) {
    keyframe_ = pose_.emplace(odometry.value_or(Pose{}));
    updateMap();
    return *pose_;
  }

  const UncertainPose coasting{last_step_, covarianceOf(0.03 + 0.3 * length(last_step_.position), 0.1)};
  std::vector<UncertainPose> steps = {coasting, {{}, coasting.covariance}};
  if (driven) {
    const UncertainPose wheels = wheels_.predict(*driven);
    // Some odometry counts reversing as driving ahead.
    steps = {wheels,
             wheels_.predict({-1 * driven->position, driven->heading_rad}),
             coasting,
             {unreported_.toInner(wheels.pose), wheels.covariance}};
  }
  const bool can_match = scan_.size() >= kFewestSurfels && map_.surfels().size() >= kFewestSurfels;
  const Match match = can_match ? bestMatch(steps) : Match{};
  const double share = can_match ? match.fitting / static_cast<double>(scan_.size()) : 0;
  is_tracking_ = share > kLostShare;
  is_constrained_ = is_tracking_ && UncertainPose{{}, (match.information + Matrix3::eye()).inv()}.sigmaM() < 0.1;
  if (can_match) usual_share_ += 0.1 * (share - usual_share_);
  last_step_ = is_tracking_ ? pose_->toInner(match.pose) : steps.front().pose;
  prior_covariance_ = steps.front().covariance;
  if (driven && is_tracking_) wheels_.learn(*driven, last_step_);
  unreported_ = driven == Pose{} ? unreported_.toOuter(last_step_) : Pose{};
  pose_ = pose_->toOuter(last_step_);
  updateMap();
  return *pose_;
}

}  // namespace cairn::matching
