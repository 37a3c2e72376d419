#include <algorithm>

#include "core/common/parallel.h"
#include "core/locate/plan_fit.h"

namespace cairn::locate {
namespace {

// A shorter run shows little but the width of a corridor, which some scale always matches.
constexpr double kShortestScaledRunM = 15;
constexpr size_t kScaleProbes = 6;
constexpr size_t kPlacesPerProbe = 12;
constexpr double kScaleStep = 1.05;
constexpr size_t kScalesToVerify = 3;
constexpr double kVerifiedRunM = 40;
constexpr double kShareThatFits = 0.6;

struct TriedScale {
  double m_per_px = 0;
  double log_ratio = 0;
};

PlanMapPointer planAt(plan::Grid grid, double m_per_px) {
  grid.frame.m_per_px = m_per_px;
  return guarded([&] { return PlanMap::of(grid); }).value_or(nullptr);
}

/// How well the best place on the plan explains some records.
double bestLogRatio(const RangeLog& log, size_t first, size_t last, const PlanMap& plan) {
  Observer observer({rangeModel(plan, log.rig())}, log.rig(), false);
  std::vector<ObservationPointer> seen;
  for (size_t record = first; record <= last; ++record) {
    if (auto observation = observer.observe(log, record, nullptr, {})) seen.push_back(std::move(observation));
  }
  if (seen.empty()) return 0;
  std::vector<Candidate> candidates = seen.back()->evidence[kRanges]->propose();
  keepBest(candidates, kPlacesPerProbe);
  double best = -Belief::kMostLogOdds;
  for (Candidate candidate : candidates) {
    candidate.node = plan.layerCount() - 1;
    Hypothesis hypothesis(plan, candidate, {}, 1);
    double sum = 0;
    for (size_t i = seen.size(); i-- > 0;) sum += hypothesis.follow(*seen[std::min(i + 1, seen.size() - 1)], *seen[i]);
    best = std::max(best, sum);
  }
  return best;
}

/// Each by a few short stretches from all over the run.
std::vector<TriedScale> tryScales(const RangeLog& log, const plan::Grid& grid, double least, double most, double step,
                                  const Progress& progress) {
  const double probe_m = log.rig().isLaser() ? 0.6 : 3;
  const auto count = static_cast<size_t>(std::log(most / least) / std::log(step) + 1.5);
  return parallelMap(count, progress, [&](size_t i, const Progress&) {
    TriedScale tried{least * std::pow(step, i)};
    const PlanMapPointer plan = planAt(grid, tried.m_per_px);
    for (size_t probe = 0; probe < kScaleProbes; ++probe) {
      const double from_m =
          log.travelM().front() + (log.lengthM() - probe_m) * (static_cast<double>(probe) + 0.5) / kScaleProbes;
      tried.log_ratio += plan ? bestLogRatio(log, nearestIndex(log.travelM(), from_m),
                                             nearestIndex(log.travelM(), from_m + probe_m), *plan)
                              : -Belief::kMostLogOdds;
    }
    return tried;
  });
}

}  // namespace

std::optional<double> estimateScale(const RangeLog& log, const plan::Grid& grid, bool is_guess,
                                    const Progress& progress) {
  if (log.lengthM() < kShortestScaledRunM || !log.hasPoses() || log.rig().sensors.empty()) return std::nullopt;
  const double side_px = std::max(grid.cells.cols, grid.cells.rows);
  std::vector<TriedScale> tried =
      tryScales(log, grid, is_guess ? 8 / side_px : grid.frame.m_per_px / 3,
                is_guess ? 300 / side_px : 3 * grid.frame.m_per_px, kScaleStep, progress.step(0, 2));
  RangeLog start(log.rig());
  for (size_t record = 0; record < log.size() && start.lengthM() < kVerifiedRunM; ++record)
    start.append(log.rangesM(record), log.pose(record));
  for (size_t i = 0; i < kScalesToVerify && !tried.empty(); ++i) {
    const Progress part = progress.step(1, 2).step(i, kScalesToVerify);
    const double rough = std::ranges::max(tried, {}, &TriedScale::log_ratio).m_per_px;
    std::erase_if(tried, [&](const TriedScale& other) { return std::abs(std::log(other.m_per_px / rough)) < 0.12; });
    double best = rough;
    for (const double step : {1.01, 1.0025}) {
      const double reach = std::pow(step, 4);
      best = std::ranges::max(tryScales(log, grid, best / reach, best * reach, step, part), {}, &TriedScale::log_ratio)
                 .m_per_px;
    }
    const PlanMapPointer plan = planAt(grid, best);
    if (plan && locatedShare(start, fitToPlan(start, plan, {}, {}, part)) >= kShareThatFits)
      return significant(best, 4);
  }
  return std::nullopt;
}

PlanFit fitOrRescale(const RangeLog& log, const plan::Grid& grid, bool has_scale, std::span<const Clue> clues,
                     const Settings& settings, const Progress& progress) {
  PlanFit fit;
  if (has_scale) fit.estimates = fitToPlan(log, PlanMap::of(grid), clues, settings, progress.step(0, 2));
  const double share = locatedShare(log, fit.estimates);
  if (share >= kShareThatFits) return fit;
  const std::optional<double> scale = estimateScale(log, grid, !has_scale, progress.step(1, 2));
  if (scale && (!has_scale || std::abs(*scale / grid.frame.m_per_px - 1) > 0.015)) return {{}, scale};
  if (share > 0) return fit;
  if (!has_scale) throw Error("the plan has no scale, and the readings do not tell one; give its scale");
  throw Error("its readings fit no one place on the plan; check the plan's scale, or say where the run starts");
}

}  // namespace cairn::locate
