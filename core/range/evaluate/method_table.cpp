#include "core/range/evaluate/method_table.h"

#include "core/common/parallel.h"
#include "core/range/paper/training.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

Table::Row methodRow(const std::vector<Run>& runs, const Passes& passes, const Method& method,
                     const Progress& progress) {
  const Comparison comparison = compare(orThrow(analyseAll(runs, method, progress)), passes, progress);
  const Values values = Settings::schema().valuesOf(method.settings);
  const Summary lmc = comparison.over(&PairScore::lmc);
  return {toText(values.at("predictor")),
          toText(values.at("detector")),
          rounded(lmc.mean, 3),
          rounded(lmc.deviation, 3),
          rounded(comparison.over(&PairScore::lmc_chance).mean, 3),
          rounded(comparison.over(&PairScore::one_to_one).mean, 3),
          rounded(summarise(comparison.densities).mean, 3),
          rounded(lmc.most, 3),
          rounded(lmc.least, 3),
          rounded(comparison.over(&PairScore::sum_of_squares).mean, 3)};
}

std::vector<Table::Row> paperRows(const TrainingSet& set, const Passes& passes, Settings settings,
                                  PredictorKind predictor, const Progress& progress) {
  settings.predictor = predictor;
  settings.detector = DetectorKind::kKalman;
  const Method kalman = Method::of(orThrow(train(set, settings, progress)));
  Method peaks = kalman;
  peaks.settings.detector = DetectorKind::kPeaks;
  return {methodRow(set.runs, passes, kalman, progress), methodRow(set.runs, passes, peaks, progress)};
}

Table::Row robustRow(const TrainingSet& set, const Passes& passes, Settings settings, const Progress& progress) {
  settings.predictor = PredictorKind::kLevel;
  settings.detector = DetectorKind::kMaxima;
  return methodRow(set.runs, passes,
                   {orThrow(fitThreshold(set.runs, {settings}, *set.density_per_m, progress)).settings}, progress);
}

}  // namespace

Result<Table> methodTable(const std::vector<Run>& runs, const Passes& passes, const Settings& settings,
                          double density_per_m, const Progress& progress) {
  return guarded([&] {
    if (passes.pairs.empty()) throw Error("{}", describe(passes, runs));
    const auto settings_for = [&](const std::string& preset) {
      const bool nearer = tuning().nearestPreset(Settings::schema().valuesOf(settings)).name == preset;
      return nearer ? settings : orThrow(presetNamed(preset));
    };
    const TrainingSet set{.runs = runs, .density_per_m = density_per_m};
    constexpr std::array kPredictors = {PredictorKind::kModified, PredictorKind::kLagged, PredictorKind::kRecurrent,
                                        PredictorKind::kCurrent};
    std::vector<Table::Row> rows;
    for (const auto& two : parallelMap(kPredictors.size(), progress, [&](size_t i, const Progress& own) {
           return paperRows(set, passes, settings_for("paper"), kPredictors.at(i), own);
         })) {
      rows.insert(rows.end(), two.begin(), two.end());
    }
    rows.push_back(robustRow(set, passes, settings_for("robust"), progress.step(9, 10)));
    return Table::of({"predictor", "detector", "lmc", "deviation", "chance", "one_to_one", "landmarks_per_m",
                      "lmc_best", "lmc_worst", "sum_of_squares"},
                     std::move(rows));
  });
}

}  // namespace cairn::range
