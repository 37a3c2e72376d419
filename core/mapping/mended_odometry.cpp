#include "core/mapping/mended_odometry.h"

#include <algorithm>
#include <array>

namespace cairn::mapping {
namespace {

/// Log-odds, chosen on the Freiburg 079 log, which hides 35 reversals, and the Intel and ACES logs, which hide none.
struct ReversalRule {
  static constexpr double kCostPerRecord = 0.1;
  static constexpr double kCostPerM = 1;
  static constexpr double kChangeAtTopSpeed = 15;
  /// Before the first hidden reversal, and after it.
  static constexpr double kFirstChange = 3;
  static constexpr double kLaterChange = 1;
  static constexpr double kFirstOdds = 4;
  static constexpr double kLaterOdds = -0.5;
};

// Once the delay is taken out, odometry has this share of the variance that a laser's tracker allows for.
constexpr double kMendedVarianceShare = 0.25;
constexpr double kMostDelayInformation = 50;

Pose drivenTo(const RangeLog& log, size_t record) {
  return log.motions()[record] == Motion::kJump ? Pose{} : log.pose(record - 1).toInner(log.pose(record));
}

/// The log-likelihood ratio of reversing against driving on. What lies ahead comes nearer by about the step.
double evidenceOfReversal(const RangeLog& log, size_t record) {
  const Pose driven = drivenTo(log, record);
  // Robots mostly drive ahead.
  double evidence = -ReversalRule::kCostPerRecord - ReversalRule::kCostPerM * std::abs(driven.position.x_m);
  for (size_t i = 0; i < log.rig().sensors.size(); ++i) {
    const double ahead = std::cos(log.rig().sensors[i].mount.heading_rad);
    const double range_m = log.rangesM(record)[i];
    const double change_m = range_m - log.rangesM(record - 1)[i];
    if (std::abs(ahead) < 0.6 || std::isnan(change_m)) continue;
    const double expected_m = ahead > 0 ? -driven.position.x_m : driven.position.x_m;
    const double sigma_m = 0.015 + 0.3 * std::abs(expected_m) + 0.5 * range_m * std::abs(driven.heading_rad);
    const auto likelihood = [&](double mean_m) {
      return 0.15 + std::exp(-0.5 * std::pow((change_m - mean_m) / sigma_m, 2));
    };
    // A slanting beam also grows longer when the robot draws away from a wall beside it.
    const double drawing_away = 1.5 * (1 - ahead * ahead) * (likelihood(-expected_m) - 0.15);
    evidence += std::log(likelihood(-expected_m) / (likelihood(expected_m) + drawing_away));
  }
  return evidence;
}

}  // namespace

void MendedOdometry::takeNext(const RangeLog& log, size_t end) {
  const size_t record = records_.size();
  Pose pose;
  bool is_reversed = false;
  if (record > 0) {
    const Pose driven = drivenTo(log, record);
    top_speed_m_ = std::max(0.99 * top_speed_m_, length(driven.position) + 1e-9);
    // Viterbi's algorithm over two states. A robot must slow down to change from one to the other.
    const auto carried = [&](double odds, size_t to) {
      const double speed = std::min(length(drivenTo(log, to).position) / top_speed_m_, 1.0);
      const double change_cost = (hides_reversals_ ? ReversalRule::kLaterChange : ReversalRule::kFirstChange) +
                                 ReversalRule::kChangeAtTopSpeed * speed * speed;
      return std::clamp(odds, -change_cost, change_cost);
    };
    double later_odds = 0;
    for (size_t later = std::min(end, record + kLookAhead) - 1; later > record; --later) {
      later_odds = carried(later_odds + evidenceOfReversal(log, later), later);
    }
    reversing_odds_ = carried(reversing_odds_, record) + evidenceOfReversal(log, record);
    is_reversed =
        reversing_odds_ + later_odds > (hides_reversals_ ? ReversalRule::kLaterOdds : ReversalRule::kFirstOdds) &&
        driven.position.x_m > 0;
    hides_reversals_ |= is_reversed;
    pose = records_.back().pose.toOuter(Pose{(is_reversed ? -1 : 1) * driven.position, driven.heading_rad});
  }
  Pose ahead = record + 1 < end ? drivenTo(log, record + 1) : Pose{};
  if (is_reversed) ahead.position = -1 * ahead.position;
  records_.append({pose, ahead, is_reversed});
}

Pose MendedOdometry::delayed(size_t record, double delay_records) const {
  const auto& [pose, ahead, is_reversed] = records_[record];
  const Pose other = delay_records > 0 ? records_[std::max<size_t>(record, 1) - 1].pose : pose.toOuter(ahead);
  return matching::blended(pose, other, std::abs(delay_records));
}

matching::UncertainPose MendedOdometry::step(size_t from, size_t to) const {
  matching::UncertainPose step = wheels_.predict(delayed(from, delay_records_).toInner(delayed(to, delay_records_)));
  step.covariance = step.covariance * kMendedVarianceShare;
  // Where the turn rate changes abruptly, it matters just when the odometry was read.
  const auto jerk_rad = [this](size_t record) {
    return records_[record].ahead.heading_rad - records_[std::max<size_t>(record, 1) - 1].ahead.heading_rad;
  };
  step.covariance(2, 2) += 0.1 * (std::pow(jerk_rad(from), 2) + std::pow(jerk_rad(to), 2));
  // At a crawl, such odometry may have the wrong sign without anyone noticing.
  const double speed = length(records_[to].ahead.position) / top_speed_m_;
  if (hides_reversals_ && speed < 0.5) step.covariance(0, 0) += 0.5 * std::pow(step.pose.position.x_m, 2);
  return step;
}

void MendedOdometry::learn(size_t from, size_t to, const Pose& true_step) {
  const auto driven = [&](double delay_records) {
    return delayed(from, delay_records).toInner(delayed(to, delay_records));
  };
  const matching::UncertainPose expected = step(from, to);
  const double slope_rad = wrapped(driven(0.5).heading_rad - driven(-0.5).heading_rad);
  const double variance = expected.covariance(2, 2) * (1 + expected.chiSquareOf(true_step) / 9);
  wheels_.learn(driven(delay_records_), true_step);
  delay_information_ = std::min(delay_information_ + slope_rad * slope_rad / variance, kMostDelayInformation);
  const double miss_rad = wrapped(true_step.heading_rad - expected.pose.heading_rad);
  delay_records_ = std::clamp(delay_records_ + slope_rad * miss_rad / variance / delay_information_, -1.0, 1.0);
}

MendedOdometry MendedOdometry::rewound() const {
  MendedOdometry fresh;
  fresh.wheels_ = wheels_;
  fresh.delay_records_ = delay_records_;
  fresh.delay_information_ = delay_information_;
  return fresh;
}

}  // namespace cairn::mapping
