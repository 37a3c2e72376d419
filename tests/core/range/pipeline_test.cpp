#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/novelty.h"
#include "core/range/paper/training.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn::range {
namespace {

Settings paperPreset() { return orThrow(presetNamed("paper")); }

std::vector<Run> runsOfCorridor(size_t count) {
  std::vector<Run> runs;
  for (size_t i = 1; i <= count; ++i) runs.push_back({std::to_string(i), test::simulatedRun(i)});
  return runs;
}

std::vector<Method> everyKindOfMethod() {
  std::vector<Method> methods(1);
  for (const auto predictor :
       {PredictorKind::kModified, PredictorKind::kLagged, PredictorKind::kRecurrent, PredictorKind::kCurrent}) {
    Settings settings = paperPreset();
    settings.predictor = predictor;
    settings.median = predictor == PredictorKind::kLagged ? 5 : 1;
    methods.push_back(Method::of(orThrow(train({.runs = runsOfCorridor(2), .density_per_m = 0.5}, settings))));
  }
  methods.push_back(methods.back());
  methods.back().settings.detector = DetectorKind::kPeaks;
  return methods;
}

std::string curvesOf(const Analysis& analysis) { return toCsv(curveTable(analysis)) + toCsv(landmarkTable(analysis)); }

Comparison comparedBy(const std::vector<Run>& runs, const Method& method) {
  return compare(orThrow(analyseAll(runs, method)), orThrow(findPasses(runs, method.settings)));
}

std::vector<Change> changesIn(const RangeLog& log) {
  std::vector<Run> runs = runsOfCorridor(4);
  runs.push_back({"judged", log});
  return orThrow(findNovelty(orThrow(analyseAll(runs, {})), orThrow(findPasses(runs, {})), 4)).changes;
}

}  // namespace

class PipelineTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void blockSizeNeverChangesTheResult() {
    const RangeLog whole = test::simulatedRun(9);
    Random random(1);
    for (const Method& method : everyKindOfMethod()) {
      RangeLog growing(whole.rig());
      Analysis live;
      for (size_t record = 0; record < whole.size(); ++record) {
        growing.append(whole.rangesM(record), whole.pose(record));
        if (random.chance(0.3) || record + 1 == whole.size()) orThrow(live.update(growing, method));
      }
      orThrow(live.finish(growing, method));
      QVERIFY(!live.landmarks().empty());
      QCOMPARE(curvesOf(live), curvesOf(orThrow(analyse(whole, method))));
    }
  }

  void retuningGivesWhatAFreshAnalysisGives() {
    const RangeLog log = test::simulatedRun(4);
    Random random(2);
    const auto& parameters = Settings::schema().parameters;
    for (Method method : everyKindOfMethod()) {
      Analysis retuned;
      for (int change = 0; change < 15; ++change) {
        const Parameter& parameter = parameters[random.below(parameters.size())];
        if (parameter.isNumber())
          method.settings = orThrow(Settings::schema().changed(
              method.settings, {{parameter.name, parameter.valueAt(random.uniform(0.3, 1))}}));
        const auto fresh = analyse(log, method);
        QCOMPARE(retuned.finish(log, method).has_value(), fresh.has_value());
        if (fresh) QCOMPARE(curvesOf(retuned), curvesOf(*fresh));
      }
    }
  }

  void spinningAndReversingInventNoLandmarks() {
    RangeLog log(test::leftSonar());
    Random random(5);
    const auto drive = [&](int from, int to) {
      for (int cm = from; cm != to; cm += to > from ? 2 : -2) log.append(std::vector{1.0F}, Pose{{cm / 100.0, 0}, 0});
    };
    drive(0, 500);
    for (int step = 1; step < 72; ++step) {
      const double heading_rad = wrapped(radians(5 * step));
      const double range_m = std::abs(heading_rad) < radians(12) ? 1 : random.uniform(1, 5);
      log.append(std::vector{static_cast<float>(range_m)}, Pose{{5, 0}, heading_rad});
    }
    drive(500, 800);
    drive(800, 700);
    drive(700, 1200);
    Settings settings = paperPreset();
    settings.predictor = PredictorKind::kCurrent;
    const Method paper = Method::of(
        {.settings = settings, .bearings_rad = {radians(90)}, .error_variance = 1e-4, .noise_variance = 1e-4});
    for (const Method& method : {Method(), paper}) {
      const Analysis analysis = orThrow(analyse(log, method));
      QCOMPARE(analysis.landmarks().size(), 0U);
      QVERIFY(std::ranges::count(analysis.samples().motions, Motion::kReversing) > 0);
    }
  }

  void trainingStopsEarlyAndKeepsTheBestEpoch() {
    const auto runs = runsOfCorridor(4);
    const Model model = orThrow(train({.runs = runs, .density_per_m = 0.5}, paperPreset()));
    QCOMPARE(std::ssize(model.epochs), model.best_epoch + model.settings.patience);
    const double kept = model.epochs.at(static_cast<size_t>(model.best_epoch) - 1).validation;
    for (const Epoch& epoch : model.epochs) QVERIFY(epoch.validation > kept * 0.998);
    CAIRN_NEAR(summarise(comparedBy(runs, Method::of(model)).densities).mean, 0.5, 0.03);
    QVERIFY(model == orThrow(train({.runs = runs, .density_per_m = 0.5}, paperPreset())));
  }

  void modelComesBackFromItsFileAndRefusesOtherSensors() {
    const test::Scratch scratch;
    const Model model = orThrow(train({.runs = runsOfCorridor(1)}, paperPreset()));
    orThrow(saveModel(model, scratch.path("model.json")));
    QVERIFY(orThrow(loadModel(scratch.path("model.json"))) == model);
    const QString partial = QString::fromStdString(scratch.read("model.json")).remove("\"detector\": \"kalman\",");
    QVERIFY(orThrow(loadModel(scratch.write("part.json", partial.toStdString()))) == model);
    Method method = Method::of(model);
    method.settings.sensors = "left";
    CAIRN_CONTAINS(test::failureOf(analyse(test::simulatedRun(1), method)), "trained on sensors at");
    CAIRN_CONTAINS(test::failureOf(loadModel(scratch.write("cut.json", scratch.read("model.json").substr(0, 200)))),
                   "cut.json");
  }

  void thePapersDeparturesCanBeTurnedOff() {
    Settings settings = paperPreset();
    const Model shuffled = orThrow(train({.runs = runsOfCorridor(2)}, settings));
    settings.shuffle = false;
    QVERIFY(orThrow(train({.runs = runsOfCorridor(2)}, settings)).weights != shuffled.weights);
    Method method = Method::of(shuffled);
    method.settings.detector = DetectorKind::kPeaks;
    const double shifted_m = orThrow(analyse(test::simulatedRun(3), method)).landmarks().back().distance_m;
    method.settings.peak_shift = false;
    CAIRN_NEAR(orThrow(analyse(test::simulatedRun(3), method)).landmarks().back().distance_m, shifted_m + 2.6, 1e-6);
  }

  void theDetectorAnswersToItsFormerName() {
    QVERIFY(orThrow(Settings::schema().changed(paperPreset(), {{"detector", "steered"}})).detector ==
            DetectorKind::kMaxima);
  }

  void runsThatStartApartAreAligned() {
    const RangeLog log = test::simulatedRun(1, "g");
    const std::vector<Run> runs = {{"whole", log}, {"late", log.cut(20, log.size())}};
    const Comparison aligned = comparedBy(runs, {});
    CAIRN_NEAR(aligned.passes.pairs.at(0).inA(5), 5.8, 0.11);
    QVERIFY(aligned.pairs[0].one_to_one > 0.7);
    QVERIFY(comparedBy(runs, {{.align_m = 0}}).pairs[0].one_to_one < 0.4);
  }

  void noveltyFindsANewCupboardAndNothingElse() {
    sim::World world = orThrow(sim::loadWorld("a"));
    QCOMPARE(changesIn(test::simulatedRun(20)).size(), 0U);
    world.walls.insert(world.walls.end(), {{{7, 2}, {7, 1.5}}, {{7, 1.5}, {8.2, 1.5}}, {{8.2, 1.5}, {8.2, 2}}});
    const RangeLog changed = sim::CorridorDrive(world, orThrow(loadLayout("nomad200")), {.seed = 20}).finish();
    const auto changes = changesIn(changed);
    QCOMPARE(changes.size(), 1U);
    CAIRN_NEAR((changes[0].from_m + changes[0].to_m) / 2, 7.6, 0.5);
    QVERIFY(changes[0].change_m < 0);
  }
};

const test::Registration<PipelineTest> kPipelineTest;

}  // namespace cairn::range

#include "pipeline_test.moc"
