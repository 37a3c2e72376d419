#include "devices/text/board_odometry.h"

#include <utility>

namespace cairn::devices::text {
namespace {

constexpr double kFastestMPerS = 2;
constexpr double kFastestRadPerS = 8;
// Without the board's clock, records that came in one burst seem to be of one moment.
constexpr double kClockSlackS = 0.1;
constexpr double kSpeedSpanS = 0.09;
constexpr size_t kMostRecent = 200;

}  // namespace

bool BoardOdometry::Printed::leadsTo(const Printed& next) const {
  const Pose step = pose.toInner(next.pose);
  const double span_s = next.time_s - time_s + kClockSlackS;
  return next.time_s >= time_s && length(step.position) <= kFastestMPerS * span_s &&
         std::abs(step.heading_rad) <= kFastestRadPerS * span_s;
}

std::optional<Telemetry> BoardOdometry::take(const Pose& printed, double time_s) {
  const Printed now{printed, time_s};
  if (!last_ || !last_->leadsTo(now)) {
    const auto before = std::exchange(doubted_, now);
    if (last_ && !(before && before->leadsTo(now))) return std::nullopt;
    if (!last_) telemetry_.odometry = printed;
    last_ = before.value_or(now);
    recent_ = {{telemetry_.odometry, last_->time_s}};
  }
  doubted_.reset();
  const Pose step = std::exchange(*last_, now).pose.toInner(printed);
  // The chord of an arc lies at half its turn.
  const Point chord = rotated(step.position, (turn_scale_ - 1) * step.heading_rad / 2);
  telemetry_.odometry = telemetry_.odometry.toOuter(Pose{distance_scale_ * chord, turn_scale_ * step.heading_rad});
  recent_.push_back({telemetry_.odometry, time_s});
  while (time_s - recent_[1].time_s >= kSpeedSpanS || recent_.size() > kMostRecent) recent_.pop_front();
  if (const double span_s = time_s - recent_.front().time_s; span_s >= kSpeedSpanS) {
    const Pose moved = recent_.front().pose.toInner(telemetry_.odometry);
    telemetry_.velocity = {moved.position.x_m / span_s, moved.heading_rad / span_s};
  }
  return telemetry_;
}

Velocity BoardOdometry::asBoardCounts(const Velocity& velocity) const {
  return {velocity.forward_m_per_s / distance_scale_, velocity.turn_rad_per_s / turn_scale_};
}

}  // namespace cairn::devices::text
