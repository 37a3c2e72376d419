#include "core/locate/localiser.h"

#include <algorithm>
#include <utility>

#include "core/locate/plan_map.h"
#include "core/locate/steps.h"

namespace cairn::locate {
namespace {

constexpr size_t kRecordsBetweenRechecks = 5;
constexpr double kLongestBlindM = 2;

/// Chosen on the same buildings as the weights.
Priors priorsOf(const Map& map, const Observer& observer, const Rig& rig) {
  if (!observer.has(kRanges) || map.isStraight()) return {};
  if (const auto* plan = dynamic_cast<const PlanMap*>(&map)) {
    // A plan has many places that sonars cannot tell apart, and the search does not turn up all of them.
    if (!rig.isLaser()) return {.to_locate = 6, .to_stay = 1.7, .spared_per_m = 1};
    // The errors of a smeared plan come again in each scan, and can favour a look-alike for many metres.
    return plan->isSmeared() ? Priors{.to_locate = 4.2, .to_stay = 1.5} : Priors();
  }
  if (rig.isLaser()) return {};
  // On a long drive, some stretch will sound like the route by chance, and the more so the more each metre counts. So
  // sonars need more evidence for a place that they come upon than for the one that they start at.
  const double more = observer.gainOf(kRanges) - 1;
  return {.at_start = Priors().at_start + 2 * more, .on_arrival = -5.5 - 4 * more, .to_stay = 2 + more};
}

/// One axis of a Gaussian, as narrower ones that a reading can pull into place.
struct Split {
  /// Each with the logarithm of its share.
  std::vector<std::pair<double, double>> offsets;
  double sigma = 0;
};

Split splitOf(double sigma, double widest_sigma, double farthest, int most_each_side) {
  if (sigma <= widest_sigma) return {{{0, 0}}, sigma};
  const double reach = std::min(2 * sigma, farthest);
  const int each_side = std::min(static_cast<int>(std::ceil(reach / (2 * widest_sigma))), most_each_side);
  Split split{{}, widest_sigma};
  for (int i = -each_side; i <= each_side; ++i) {
    const double offset = reach * i / each_side;
    split.offsets.emplace_back(offset, -0.5 * std::pow(offset / sigma, 2));
  }
  return split;
}

}  // namespace

Localiser::Localiser(std::shared_ptr<const Map> map, SensorModels sensors, const Rig& rig, const Settings& settings)
    : map_(std::move(map)),
      observer_(std::move(sensors), rig, map_->isStraight()),
      belief_(*map_, settings, priorsOf(*map_, observer_, rig)) {}

Localiser::Localiser(const std::shared_ptr<const PlanMap>& plan, const Rig& rig, const Settings& settings)
    : Localiser(plan, {rangeModel(*plan, rig)}, rig, settings) {}

void Localiser::hint(const Pose& pose, double sigma_m, double sigma_rad, size_t node) {
  belief_.restart();
  observer_.forget();
  hint_ = {node, pose, sigma_m, sigma_rad};
}

const Estimate& Localiser::takeNext(const RangeLog& log, const Views* views) {
  observation_ = observer_.observe(log, records_++, views, belief_.calibration());
  if (hint_ && !hint_->odometry) hint_->odometry = observer_.odometry();
  if (observation_) {
    advance();
  } else if (blindM() > kLongestBlindM) {
    belief_.restart();
  } else if (records_ >= looked_at_record_ + kRecordsBetweenRechecks) {
    recheck(log, views);
  }
  updateEstimate();
  return estimate_;
}

void Localiser::advance() {
  looked_at_record_ = records_;
  looked_at_odometry_ = observer_.odometry();
  if (!hint_) return belief_.advance(observation_);
  const Hint hint = *std::exchange(hint_, std::nullopt);
  const Pose pose = hint.pose.toOuter(hint.odometry.value().toInner(observer_.odometry()));
  const bool is_straight = map_->isStraight();
  const Split along = splitOf(hint.sigma_m, 0.2, 3, 6);
  const Split side = splitOf(is_straight ? 0 : hint.sigma_m, 0.2, 3, 6);
  const Split turn = splitOf(is_straight ? 0 : hint.sigma_rad, radians(8), kPi, 12);
  std::vector<Candidate> candidates;
  for (const auto& [along_m, along_share] : along.offsets) {
    for (const auto& [side_m, side_share] : side.offsets) {
      for (const auto& [turn_rad, turn_share] : turn.offsets) {
        const Pose part = pose.toOuter(Pose{{along_m, side_m}, turn_rad});
        for (size_t layer = 0; layer < map_->layerCount(); ++layer)
          candidates.push_back({map_->nodeNear(part, hint.node) + layer,
                                part,
                                along_share + side_share + turn_share,
                                {along.sigma, side.sigma, turn.sigma}});
      }
    }
  }
  belief_.advance(observation_, candidates);
}

void Localiser::recheck(const RangeLog& log, const Views* views) {
  const Pose motion = std::exchange(looked_at_odometry_, observer_.odometry()).toInner(observer_.odometry());
  if (progressOf(motion) <= Odometer::kJitterM / 4) {
    const ObservationPointer look = observer_.lookAgain(log, records_ - 1, views);
    if (!look) return;
    if (belief_.recheck(*look)) observer_.forget();
  }
  looked_at_record_ = records_;
}

void Localiser::updateEstimate() {
  estimate_ = {.status = belief_.status(), .has_guess = !belief_.modes().empty()};
  if (!estimate_.has_guess) return;
  Hypothesis leader = belief_.modes().front().hypothesis;
  if (!observation_) leader.move(observer_.motion());
  gaussian_ = leader.gaussian();
  const double error_m = map_->errorM();
  gaussian_.covariance += belief_.scatter() + Spread{error_m, error_m, error_m / 5}.covariance();
  estimate_.pose = gaussian_.mean;
  estimate_.covariance = gaussian_.outerCovariance();
  estimate_.probability = 1 / (1 + std::exp(-belief_.logOdds()));
}

}  // namespace cairn::locate
