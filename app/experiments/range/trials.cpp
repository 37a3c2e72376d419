#include "app/experiments/range/trials.h"

#include "core/common/parallel.h"
#include "core/range/paper/training.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

using Measure = double PairScore::*;

constexpr std::array kPerceptrons = {"modified", "recurrent", "lagged"};

std::vector<Trial> plannedTrials() {
  std::vector<Trial> trials;
  for (const char* predictor : kPerceptrons) {
    for (const char* training : {"ABC", "ABE", "BDE", kAllCorridors}) trials.push_back({predictor, training, 1});
    for (const char* training : {"ABC", kAllCorridors}) trials.push_back({predictor, training, 5});
  }
  trials.push_back({"current", kAllCorridors, 1});
  return trials;
}

std::vector<Comparison> testIn(const std::vector<Corridor>& corridors, const Method& method) {
  return parallelMap(corridors.size(), {}, [&](size_t i, const Progress&) {
    return compare(orThrow(analyseAll(corridors[i].testing, method)), corridors[i].passes);
  });
}

Trial carriedOut(Trial trial, const std::vector<Corridor>& corridors) {
  TrainingSet set{.density_per_m = kUsualDensityPerM};
  for (const Corridor& corridor : corridors) {
    if (trial.training.find(corridor.name) != std::string::npos)
      set.runs.insert(set.runs.end(), corridor.training.begin(), corridor.training.end());
  }
  const Values values =
      overlaid(orThrow(tuning().preset("paper")), {{"predictor", trial.predictor}, {"median", trial.median}});
  trial.model = orThrow(train(set, orThrow(Settings::schema().changed({}, values))));
  Method method = Method::of(trial.model);
  trial.kalman = testIn(corridors, method);
  method.settings.detector = DetectorKind::kPeaks;
  trial.peaks = testIn(corridors, method);
  return trial;
}

/// As in the paper: of the corridors' means.
Summary overCorridors(const std::vector<Comparison>& results, Measure measure) {
  std::vector<double> means(results.size());
  std::ranges::transform(results, means.begin(), [=](const Comparison& result) { return result.over(measure).mean; });
  return summarise(means);
}

Table::Row consistencyRow(const std::string& predictor, const std::string& training, const char* detector,
                          const std::vector<Comparison>& results) {
  const Summary lmc = overCorridors(results, &PairScore::lmc);
  double density = 0;
  for (const Comparison& result : results)
    density += summarise(result.densities).mean / static_cast<double>(results.size());
  return {predictor,
          training,
          detector,
          rounded(lmc.mean, 2),
          rounded(lmc.deviation, 2),
          rounded(overCorridors(results, &PairScore::lmc_chance).mean, 2),
          rounded(overCorridors(results, &PairScore::one_to_one).mean, 2),
          rounded(density, 2)};
}

Table::Row testRow(const std::string& question, Measure measure, const std::vector<Comparison>& a,
                   const std::vector<Comparison>& b) {
  // Pairs of runs share their runs and so are not independent; corridors are.
  std::vector<double> a_means;
  std::vector<double> b_means;
  for (size_t i = 0; i < a.size(); ++i) {
    a_means.push_back(a[i].over(measure).mean);
    b_means.push_back(b[i].over(measure).mean);
  }
  const TTest test = pairedTTest(a_means, b_means);
  return {measure == &PairScore::lmc ? "lmc" : "sum_of_squares",
          question,
          test.pairs,
          significant(test.mean_difference, 3),
          rounded(test.t, 2),
          significant(test.p, 2)};
}

}  // namespace

Trials Trials::run(const std::vector<Corridor>& corridors, const Progress& progress) {
  const std::vector<Trial> planned = plannedTrials();
  Trials trials{{},
                parallelMap(planned.size(), progress,
                            [&](size_t i, const Progress&) { return carriedOut(planned[i], corridors); }),
                testIn(corridors, {})};
  for (const Corridor& corridor : corridors) trials.corridors += corridor.name;
  return trials;
}

const Trial& Trials::find(const std::string& predictor, const std::string& training, int median) const {
  return *std::ranges::find_if(paper, [&](const Trial& trial) {
    return trial.predictor == predictor && trial.training == training && trial.median == median;
  });
}

Table Trials::errorTable(int median) const {
  std::vector<Table::Row> rows;
  for (const Trial& trial : paper) {
    const Summary error = overCorridors(trial.kalman, &PairScore::sum_of_squares);
    if (trial.median == median)
      rows.push_back({trial.predictor, trial.training, significant(error.mean, 3), significant(error.deviation, 3)});
  }
  return Table::of({"predictor", "training", "simulated_sum_of_squares", "deviation"}, std::move(rows));
}

Table Trials::consistencyTable() const {
  std::vector<Table::Row> rows;
  for (const Trial& trial : paper) {
    if (trial.median != 1) continue;
    rows.push_back(consistencyRow(trial.predictor, trial.training, "peaks", trial.peaks));
    rows.push_back(consistencyRow(trial.predictor, trial.training, "kalman", trial.kalman));
  }
  rows.push_back(consistencyRow("level", "none", "maxima", robust));
  return Table::of(
      {"predictor", "training", "detector", "simulated_lmc", "deviation", "chance", "one_to_one", "landmarks_per_m"},
      std::move(rows));
}

Table Trials::countTable() const {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < corridors.size(); ++i) {
    rows.push_back({corridors.substr(i, 1)});
    for (const auto* results :
         {&find("recurrent", kAllCorridors).peaks, &find("modified", kAllCorridors).kalman, &robust}) {
      const Summary count = summarise((*results)[i].counts);
      rows.back().insert(rows.back().end(), {rounded(count.mean, 1), rounded(count.deviation, 1)});
    }
  }
  return Table::of(
      {"simulated_corridor", "peaks", "peaks_deviation", "kalman", "kalman_deviation", "robust", "robust_deviation"},
      std::move(rows));
}

Table Trials::testTable() const {
  std::vector<Table::Row> rows;
  for (size_t i = 0; i < kPerceptrons.size(); ++i) {
    const Trial& trial = find(kPerceptrons.at(i), kAllCorridors);
    const Trial& next = find(kPerceptrons.at((i + 1) % kPerceptrons.size()), kAllCorridors);
    const std::string& name = trial.predictor;
    for (const Measure measure : {&PairScore::sum_of_squares, &PairScore::lmc})
      rows.push_back(testRow(name + " against " + next.predictor, measure, trial.kalman, next.kalman));
    rows.push_back(
        testRow(name + ": BDE against all", &PairScore::sum_of_squares, find(name, "BDE").kalman, trial.kalman));
    rows.push_back(testRow(name + ": median against none", &PairScore::sum_of_squares,
                           find(name, kAllCorridors, 5).kalman, trial.kalman));
    rows.push_back(testRow(name + ": kalman against peaks", &PairScore::lmc, trial.kalman, trial.peaks));
  }
  const Trial& modified = find("modified", kAllCorridors);
  rows.push_back(
      testRow("modified against current", &PairScore::lmc, modified.kalman, find("current", kAllCorridors).kalman));
  rows.push_back(testRow("robust against modified", &PairScore::lmc, robust, modified.kalman));
  return Table::of({"measure", "simulated_comparison", "corridors", "mean_difference", "t", "p"}, std::move(rows));
}

}  // namespace cairn::range
