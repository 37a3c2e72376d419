#include "core/locate/plan_fit.h"

#include <algorithm>

#include "core/locate/steps.h"

namespace cairn::locate {
namespace {

// With hindsight there is no hurry, so a stretch is only placed if the filter became surer than a fix needs.
constexpr double kLogOddsToPlace = 5.5;
constexpr double kLogOddsToGoOnPlacing = 1;
constexpr double kWidestPlacedSigmaM = 0.4;

/// An observation, and what the forward filter made of it.
struct Stage {
  ObservationPointer observation;
  /// What the observation adds to the weight of being elsewhere.
  double elsewhere_log_ratio = 0;
  /// Only where the robot was located.
  std::optional<Mode> forward;
  double log_odds = 0;
  std::optional<PoseGaussian> smoothed;
};

template <class Listener>
void runForward(const RangeLog& log, Localiser& localiser, std::span<const Clue> clues, const Progress& progress,
                const Listener& listener) {
  if (!log.hasPoses()) throw Error("it has no headings, which locating on a plan needs");
  if (!localiser.uses(kRanges)) throw Error("it has no range sensors, which locating on a plan needs");
  for (size_t record = 0; record < log.size(); ++record) {
    for (; !clues.empty() && clues.front().record <= record; clues = clues.subspan(1)) {
      const Clue& clue = clues.front();
      const Estimate& known = localiser.estimate();
      const bool is_known = known.isLocated() && length(known.pose.position - clue.pose.position) < 3 * clue.sigma_m;
      if (!is_known) localiser.hint(clue.pose, clue.sigma_m, clue.sigma_rad);
    }
    listener(localiser.takeNext(log));
    if (record % 16 == 0) progress.report(static_cast<double>(record) / static_cast<double>(log.size()));
  }
}

/// Both filters have taken the observation between them, so their errors are not independent.
PoseGaussian fused(const PoseGaussian& a, const PoseGaussian& b) {
  const cv::Matx33d gain = a.covariance * informationOf(a.covariance + b.covariance);
  return {a.at(gain * a.offsetOf(b.mean)), 2 * (a.covariance - gain * a.covariance)};
}

/// Marks the forward filter's fixes that are not to be built on: all of a fix that never became sure, and the end of
/// any that was being lost.
void dropUnsure(std::vector<Stage>& stages, double caution) {
  bool is_borne_out = false;
  for (size_t i = stages.size(); i-- > 0;) {
    Stage& stage = stages[i];
    const bool is_last = i + 1 == stages.size();
    const bool is_sure = stage.log_odds >= std::min(caution * kLogOddsToPlace, Belief::kMostLogOdds - 1);
    is_borne_out = stage.forward &&
                   (is_borne_out || (is_sure && (is_last || stage.forward->log_ratio > stage.elsewhere_log_ratio)));
    if (!is_borne_out) stage.forward.reset();
  }
}

/// Runs the filter back in time from each fix, for as long as the readings bear it out.
void smooth(std::vector<Stage>& stages, const Map& map, const Progress& progress) {
  std::optional<Hypothesis> backward;
  double log_odds = 0;
  // The stages from here to the present one rest on evidence that has been falling since.
  size_t peak = stages.size();
  double peak_log_odds = 0;
  const auto abandon = [&](size_t at) {
    for (size_t i = at; i < peak; ++i) {
      stages[i].smoothed = stages[i].forward ? std::optional(stages[i].forward->hypothesis.gaussian()) : std::nullopt;
    }
    backward.reset();
  };
  for (size_t i = stages.size(); i-- > 0;) {
    Stage& stage = stages[i];
    if (backward) {
      const double log_ratio = backward->follow(*stages[i + 1].observation, *stage.observation);
      log_odds = std::min(log_odds + log_ratio - stage.elsewhere_log_ratio, Belief::kMostLogOdds);
      const bool agrees = stage.forward && isSamePlace(map, *backward, stage.forward->hypothesis);
      if (agrees) log_odds = std::max(log_odds, stage.log_odds);
      if (log_odds < kLogOddsToGoOnPlacing || (stage.forward && !agrees && stage.log_odds > log_odds)) {
        abandon(i);
      } else {
        stage.smoothed =
            agrees ? fused(stage.forward->hypothesis.gaussian(), backward->gaussian()) : backward->gaussian();
      }
    }
    if (!backward && stage.forward) {
      backward = stage.forward->hypothesis;
      stage.smoothed = backward->gaussian();
      peak_log_odds = log_odds = stage.log_odds;
    }
    if (backward && log_odds >= peak_log_odds) {
      peak = i;
      peak_log_odds = log_odds;
    }
    if (i % 64 == 0) progress.report(1 - static_cast<double>(i) / static_cast<double>(stages.size()));
  }
  if (backward && log_odds < kLogOddsToPlace - 2) abandon(0);
}

}  // namespace

std::vector<Estimate> followOnPlan(const RangeLog& log, const PlanMapPointer& plan, std::span<const Clue> clues,
                                   const Settings& settings, const Progress& progress) {
  Localiser localiser(plan, log.rig(), settings);
  std::vector<Estimate> estimates;
  estimates.reserve(log.size());
  runForward(log, localiser, clues, progress, [&](const Estimate& estimate) { estimates.push_back(estimate); });
  return estimates;
}

std::vector<Estimate> fitToPlan(const RangeLog& log, const PlanMapPointer& plan, std::span<const Clue> clues,
                                const Settings& settings, const Progress& progress) {
  Localiser localiser(plan, log.rig(), settings);
  std::vector<Stage> stages;
  std::vector<Pose> odometry;
  runForward(log, localiser, clues, progress.step(0, 2), [&](const Estimate& estimate) {
    odometry.push_back(localiser.odometry());
    if (!localiser.observation()) return;
    Stage& stage = stages.emplace_back(Stage{localiser.observation()});
    stage.elsewhere_log_ratio = localiser.belief().elsewhereRatePerM() * stage.observation->worth_m[kRanges];
    if (!estimate.isLocated()) return;
    stage.forward = localiser.belief().modes().front();
    stage.log_odds = localiser.belief().logOdds();
  });
  dropUnsure(stages, settings.caution);
  smooth(stages, *plan, progress.step(1, 2));

  std::vector<Estimate> estimates(log.size(), {.status = Status::kLost});
  const cv::Matx33d map_error = Spread{plan->errorM(), plan->errorM(), plan->errorM() / 5}.covariance();
  for (size_t i = 0; i < stages.size(); ++i) {
    const Stage& stage = stages[i];
    if (!stage.smoothed || stage.smoothed->sigmaM() > kWidestPlacedSigmaM) continue;
    const size_t end = i + 1 < stages.size() ? stages[i + 1].observation->record : log.size();
    for (size_t record = stage.observation->record; record < end; ++record) {
      const Pose step = stage.observation->odometry.toInner(odometry[record]);
      if (progressOf(step) > 1) break;
      const PoseGaussian pose{stage.smoothed->mean.toOuter(step), stage.smoothed->covariance + map_error};
      estimates[record] = {Status::kLocated, true, pose.mean, pose.outerCovariance(), 1};
    }
  }
  return estimates;
}

double locatedShare(const RangeLog& log, const std::vector<Estimate>& estimates) {
  double located_m = 0;
  for (size_t record = 1; record < estimates.size(); ++record) {
    if (estimates[record].isLocated()) located_m += log.travelM()[record] - log.travelM()[record - 1];
  }
  return located_m / std::max(log.lengthM(), 1e-9);
}

Table estimateTable(std::vector<Estimate> estimates, size_t first_record) {
  const auto all = std::make_shared<const std::vector<Estimate>>(std::move(estimates));
  return {
      {"record", "x_m", "y_m", "heading_deg", "sigma_m", "status"}, all->size(), [all, first_record](size_t record) {
        const Estimate& estimate = (*all)[record];
        const auto cell = [&](double value) { return estimate.isLocated() ? Cell(rounded(value, 3)) : Cell(); };
        return Table::Row{first_record + record,
                          cell(estimate.pose.position.x_m),
                          cell(estimate.pose.position.y_m),
                          cell(degrees(estimate.pose.heading_rad)),
                          cell(estimate.sigmaM()),
                          nameOf(estimate.status)};
      }};
}

}  // namespace cairn::locate
