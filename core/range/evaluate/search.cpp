#include "core/range/evaluate/search.h"

#include <map>

#include "core/common/parallel.h"
#include "core/common/text.h"

namespace cairn::range {
namespace {

constexpr size_t kThresholdSteps = 31;
/// A change must earn this much, and two landmarks' worth, or it is more likely luck than gain.
constexpr double kLeastScoreGain = 0.01;
constexpr double kFewestToTuneOn = 4;

struct Axis {
  const char* name;
  std::vector<double> values;
};

const std::vector<Axis>& searchedAxes() {
  static const std::vector<Axis> kAxes = {
      {"separation", {1, 2, 3.5, 5, 8}},    {"falls", {0, 0.2, 0.5, 1, 2}},
      {"blur", {0.7, 1, 1.4, 2}},           {"reach", {2, 3, 5, 8}},
      {"dead-zone", {0.3, 0.5, 1, 1.5, 2}}, {"process-noise", {0.001, 0.01, 0.05, 0.2}},
      {"integration", {1, 3, 5, 10}},       {"peak-median", {1, 3, 5, 9}},
      {"smoothing", {0.2, 0.4, 0.7, 1}}};
  return kAxes;
}

/// All folds but one; all, if `left_out` is none of them.
Tally sumOf(const FoldTallies& folds, size_t left_out = kFolds) {
  Tally sum;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    if (fold != left_out) sum += folds[fold];
  }
  return sum;
}

Settings withValue(const Settings& settings, const std::string& name, double value) {
  return orThrow(Settings::schema().changed(settings, {{name, value}}));
}

double thresholdAt(const Settings& settings, size_t step) {
  return toDouble(settings.thresholdParameter().valueAt(static_cast<double>(step) / (kThresholdSteps - 1)));
}

Settings atThreshold(const Settings& settings, size_t step) {
  return withValue(settings, settings.thresholdParameter().name, thresholdAt(settings, step));
}

/// Goes on from the analyses, and so reruns only the stages that the settings change.
void retune(std::vector<Analysis>& runs, const Settings& settings, const Progress& progress) {
  for (Analysis& run : runs) {
    const RangeLog log = run.log();
    orThrow(run.finish(log, {settings, run.method().model, run.method().watched_channel}, progress));
  }
}

using ThresholdScan = std::vector<FoldTallies>;

ThresholdScan scanThresholds(std::vector<Analysis> runs, const Settings& settings, const Judge& judge, bool with_chance,
                             const Progress& progress) {
  ThresholdScan scan;
  for (size_t step = 0; step < kThresholdSteps; ++step) {
    retune(runs, atThreshold(settings, step), progress.step(step, kThresholdSteps));
    scan.push_back(judge.tally(runs, with_chance));
  }
  return scan;
}

class Search {
 public:
  Search(std::vector<Analysis> runs, const Judge& judge)
      : runs_(std::move(runs)),
        judge_(judge),
        start_(runs_.front().method().settings),
        before_(judge.tally(runs_, true)) {}

  [[nodiscard]] const FoldTallies& before() const { return before_; }

  [[nodiscard]] FoldTallies tallyOf(const Settings& settings) const {
    std::vector<Analysis> runs = runs_;
    retune(runs, settings, {});
    return judge_.tally(runs, true);
  }

  /// The density is judged on all folds, since it tells nothing of which landmarks match.
  [[nodiscard]] double meritOf(const Tally& scored, const Tally& all) const {
    const double density = all.density();
    const double fitness = density < judge_.least_density  ? density / judge_.least_density
                           : density > judge_.most_density ? judge_.most_density / density
                                                           : 1;
    return scored.score() * fitness * fitness;
  }

  Settings bestWithout(size_t left_out, const Progress& progress) {
    const Tally known = sumOf(before_, left_out);
    const double least_gain = std::max(kLeastScoreGain, 2 / std::max(known.possible, 20.0));
    Settings best = start_;
    double best_merit = meritOf(known, sumOf(before_));
    const auto consider = [&](const std::vector<Settings>& candidates, const Progress& own) {
      scanAll(candidates, own);
      double needed = best_merit + least_gain;
      for (const Settings& candidate : candidates) {
        const auto [step, merit] = bestStep(scans_.at(keyOf(candidate)), left_out);
        if (merit <= needed) continue;
        best = atThreshold(candidate, step);
        needed = best_merit = merit;
      }
    };
    consider({start_}, progress.step(0, searchedAxes().size() + 1));
    for (size_t done = 0; const Axis& axis : searchedAxes()) {
      const Progress own = progress.step(++done, searchedAxes().size() + 1);
      const Parameter& parameter = *Settings::schema().find(axis.name);
      if (!parameter.isUsed(keyOf(start_)) || (start_.needsModel() && parameter.stage != kDetection)) continue;
      std::vector<Settings> candidates(axis.values.size());
      std::ranges::transform(axis.values, candidates.begin(),
                             [&](double value) { return withValue(best, axis.name, value); });
      consider(candidates, own);
    }
    return best;
  }

 private:
  static Values keyOf(const Settings& settings) { return Settings::schema().valuesOf(atThreshold(settings, 0)); }

  void scanAll(std::vector<Settings> candidates, const Progress& progress) {
    std::erase_if(candidates, [&](const Settings& settings) { return scans_.contains(keyOf(settings)); });
    const auto scans = parallelMap(candidates.size(), progress, [&](size_t i, const Progress& own) {
      return scanThresholds(runs_, candidates[i], judge_, false, own);
    });
    for (size_t i = 0; i < scans.size(); ++i) scans_[keyOf(candidates[i])] = scans[i];
  }

  /// A threshold is judged with its neighbours, so that a broad top wins over a lucky spike.
  [[nodiscard]] std::pair<size_t, double> bestStep(const ThresholdScan& scan, size_t left_out) const {
    const auto merit = [&](size_t step) { return meritOf(sumOf(scan[step], left_out), sumOf(scan[step])); };
    std::pair<size_t, double> best{0, -1};
    for (size_t step = 0; step < scan.size(); ++step) {
      const double around = (merit(std::max<size_t>(step, 1) - 1) + merit(std::min(step + 1, scan.size() - 1))) / 2;
      if (const double own = std::min(merit(step), (merit(step) + around) / 2); own > best.second) best = {step, own};
    }
    return best;
  }

  std::vector<Analysis> runs_;
  const Judge& judge_;
  Settings start_;
  FoldTallies before_;
  /// The folds' searches mostly try the same settings.
  std::map<Values, ThresholdScan> scans_;
};

const char* wordFor(Judge::Measure measure) { return measure == Judge::Measure::kF1 ? "F1" : "consistency"; }

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  return *this = {earned + other.earned, possible + other.possible, by_chance + other.by_chance,
                  landmarks + other.landmarks, length_m + other.length_m};
}

Result<Tuned> tune(const std::vector<Run>& runs, const Method& method, const Judge& judge, const Progress& progress) {
  return guarded([&] {
    if (runs.empty()) throw Error("there are no runs to tune on");
    Search search(orThrow(analyseAll(runs, method, progress.step(0, 20))), judge);
    Tuned tuned{judge.measure, search.bestWithout(kFolds, progress.step(0, 2)), sumOf(search.before())};
    for (size_t fold = 0; fold < kFolds; ++fold)
      tuned.left_out += search.tallyOf(search.bestWithout(fold, progress.step(kFolds + fold, 2 * kFolds)))[fold];
    if (std::max(tuned.before.possible, tuned.left_out.possible) < kFewestToTuneOn ||
        std::ranges::count(search.before(), 0.0, &Tally::length_m) + 2 > std::ssize(search.before())) {
      throw Error(
          "there is too little to both tune and test on: that takes {} landmarks or marks, in two or more places",
          kFewestToTuneOn);
    }
    tuned.improved = tuned.settings != method.settings &&
                     search.meritOf(tuned.left_out, tuned.left_out) > search.meritOf(tuned.before, tuned.before);
    if (!tuned.improved) tuned.settings = method.settings;
    return tuned;
  });
}

Table tunedTable(const Tuned& tuned) {
  const Tally& after = tuned.after();
  const auto row = [&](const char* name, double (Tally::*measure)() const, double chance) -> Table::Row {
    return {name, rounded((tuned.before.*measure)(), 4), rounded((after.*measure)(), 4), rounded(chance, 4)};
  };
  const bool marks = tuned.measure == Judge::Measure::kF1;
  std::vector<Table::Row> rows = {row(marks ? "f1" : "one_to_one", &Tally::score, after.chance())};
  if (marks) {
    rows.push_back(row("precision", &Tally::precision, after.slid().precision()));
    rows.push_back(row("recall", &Tally::recall, after.slid().recall()));
  }
  rows.push_back(row("landmarks_per_m", &Tally::density, std::nan("")));
  return Table::of({"measure", "before", "after", "chance"}, std::move(rows));
}

std::string describe(const Tuned& tuned, const Settings& before) {
  if (!tuned.improved) {
    return fmt::format(
        "nothing beat the present {} of {:.2f} on stretches left out of the search (chance {:.2f}), so the settings "
        "stay",
        wordFor(tuned.measure), tuned.before.score(), tuned.before.chance());
  }
  const Values old = Settings::schema().valuesOf(before);
  std::vector<std::string> changes;
  for (const auto& [name, value] : Settings::schema().valuesOf(tuned.settings)) {
    if (value != old.at(name)) changes.push_back(fmt::format("{} {}", name, toText(value)));
  }
  return fmt::format("{} went from {:.2f} to {:.2f} on stretches left out of the search (chance {:.2f}), with {}",
                     wordFor(tuned.measure), tuned.before.score(), tuned.left_out.score(), tuned.left_out.chance(),
                     joined(changes));
}

Result<std::vector<ThresholdPoint>> thresholdCurve(const std::vector<Analysis>& runs, const Judge& judge,
                                                   const Progress& progress) {
  return guarded([&] {
    const Settings& settings = runs.at(0).method().settings;
    std::vector<ThresholdPoint> curve;
    for (const FoldTallies& folds : scanThresholds(runs, settings, judge, true, progress))
      curve.push_back({thresholdAt(settings, curve.size()), sumOf(folds)});
    return curve;
  });
}

}  // namespace cairn::range
