#include "core/locate/odometry.h"

#include <algorithm>
#include <utility>

#include "core/locate/evidence.h"
#include "core/locate/steps.h"

namespace cairn::locate {
namespace {

// Over less, ranges change by no more than their noise.
constexpr double kShortestComparedM = 0.045;
constexpr double kLongestComparedM = 0.5;
// A beam within 35 degrees of the way shortens by about the step, whatever it meets.
constexpr double kAlongTheWayCosine = 0.82;
constexpr double kIndependentBeams = 4;
// The chance of a change of sign from one comparison to the next, to the wrong one and back.
constexpr double kChanceOfReversal = 0.01;
constexpr double kChanceOfReturn = 0.3;
constexpr double kLogOddsToTurnRound = 2;
// Matching a scan then tells for sure, so a slight suspicion is worth following up.
constexpr double kLogOddsToTryWithLaser = -3;
constexpr double kJustAfterStopM = 0.35;
constexpr double kSurelyReversingM = 0.15;

}  // namespace

double StepReader::logRatioOfReversed(const std::vector<matching::Ray>& rays, const Pose& step) const {
  const double step_m = length(step.position);
  const double same_way_rad = std::max(beams_.halfWidthRad(), radians(2));
  const matching::Transform moved(step);
  double sum = 0;
  double count = 0;
  for (const matching::Ray& ray : rays) {
    const Point direction = moved.turn(ray.direction);
    const double closing_m = dot(direction, step.position);
    if (!ray.echoes || std::abs(closing_m) < kAlongTheWayCosine * step_m) continue;
    const auto before =
        std::ranges::max_element(rays_, {}, [&](const auto& old) { return dot(old.direction, direction); });
    if (!before->echoes || dot(before->direction, direction) < std::cos(same_way_rad)) continue;
    const double growth_m = ray.range_m - before->range_m;
    const auto density = [&](double error_m) { return 0.05 + std::pow(closeness(error_m, 0.025 + 0.3 * step_m), 2); };
    sum += std::log(density(growth_m - closing_m) / density(growth_m + closing_m));
    ++count;
  }
  return sum * std::min(1.0, kIndependentBeams / std::max(count, 1.0));
}

Pose StepReader::read(const RangeLog& log, size_t record) {
  Pose step = stepTo(log, record);
  if (backward_m_ > kSurelyReversingM) return step;
  backward_m_ = std::max(backward_m_ - step.position.x_m, 0.0);
  const double step_m = length(step.position);
  usual_step_m_ = std::max(step_m, usual_step_m_ * (1 - std::min(step_m, 1.0)));
  since_stop_m_ = step_m < 0.4 * usual_step_m_ ? 0 : since_stop_m_ + step_m;
  since_ = since_.toOuter(step);
  const double since_m = length(since_.position);
  if (log.hasPoses() && (rays_.empty() || since_m >= kShortestComparedM)) {
    std::vector<matching::Ray> rays = beams_.rays(log.rangesM(record));
    const double reversed = 1 / (1 + std::exp(-reversed_log_odds_));
    const double expected =
        std::lerp(since_stop_m_ < kJustAfterStopM ? kChanceOfReversal : 1e-6, 1 - kChanceOfReturn, reversed);
    reversed_log_odds_ = std::log(expected / (1 - expected));
    if (!rays_.empty() && since_m < kLongestComparedM)
      reversed_log_odds_ += logRatioOfReversed(matching::evenlyChosen(rays, 36), since_);
    rays_ = std::move(rays);
    since_ = {};
  }
  if (reversed_log_odds_ > (beams_.isLaser() ? kLogOddsToTryWithLaser : kLogOddsToTurnRound))
    step.position = -1 * step.position;
  return step;
}

}  // namespace cairn::locate
