#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/novelty.h"
#include "core/range/evaluate/search.h"
#include "tests/core/range/trip.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn::range {
namespace {

/// A drive along a hall, on odometry that reads `scale` times the truth.
RangeLog passAlong(const sim::World& hall, Point from, double length_m, double scale = 1, bool with_poses = true) {
  Trip trip{.world = hall, .rig = ringRig(), .pose = {from}, .random = Random(static_cast<uint64_t>(from.x_m + 50))};
  trip.drive(length_m);
  RangeLog log(trip.rig);
  for (size_t record = 0; record < trip.log.size(); ++record) {
    const double travel_m = scale * trip.log.travelM()[record];
    with_poses ? log.append(trip.log.rangesM(record), Pose{{travel_m, 0}, 0})
               : log.append(trip.log.rangesM(record), travel_m);
  }
  return log;
}

RangeLog lapsOf(const RangeLog& lap, int count) {
  RangeLog log(lap.rig());
  for (int done = 0; done < count; ++done) {
    for (size_t record = 0; record < lap.size(); ++record)
      log.append(lap.rangesM(record), done * lap.lengthM() + lap.travelM()[record]);
  }
  return log;
}

/// Wants a landmark at the first jamb of each door, and no other.
Judge judgeOfFirstJambs(const std::vector<double>& doors_m) {
  return {.measure = Judge::Measure::kF1, .tally = [doors_m](const std::vector<Analysis>& runs, bool /*with_chance*/) {
            FoldTallies folds;
            const auto fold = [&](double at_m) -> Tally& { return folds[static_cast<size_t>(at_m / 10) % kFolds]; };
            for (const double door_m : doors_m) {
              const auto hits = [&](const Landmark& landmark) { return std::abs(landmark.distance_m - door_m) < 0.5; };
              fold(door_m) += {std::ranges::any_of(runs[0].landmarks(), hits) ? 1.0 : 0.0, 0.5, 0, 0, 5};
            }
            for (const Landmark& landmark : runs[0].landmarks()) fold(landmark.distance_m) += {0, 0.5, 0, 1};
            return folds;
          }};
}

}  // namespace

class PassesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void runsAreAlignedByPlaceWithOrWithoutOdometry() {
    for (const bool with_poses : {true, false}) {
      const std::vector<Run> runs = {{"a", passAlong(officeHall(), {0, 0}, 40, 1, with_poses)},
                                     {"b", passAlong(officeHall(), {7, 0.2}, 45, 1.05, with_poses)}};
      const Passes passes = orThrow(findPasses(runs, {}));
      QVERIFY(passes.lengthM() > 28 && passes.lengthM() < 34);
      for (const PassPair& pair : passes.pairs) {
        for (size_t i = 0; i < pair.a_m.size(); ++i) CAIRN_NEAR(pair.a_m[i], 7 + pair.b_m[i] / 1.05, 0.3);
      }
      const Comparison comparison = compare(orThrow(analyseAll(runs, {})), passes);
      QVERIFY(comparison.over(&PairScore::one_to_one).mean > 0.65);
      QVERIFY(comparison.over(&PairScore::one_to_one_chance).mean < 0.35);
    }
  }

  void lapsOfOneLogArePairedEachWithEach() {
    const RangeLog lap = passAlong(officeHall(), {0, 0}, 30);
    const Passes passes = orThrow(findPasses({{"laps", lapsOf(lap, 3)}}, {}));
    CAIRN_NEAR(passes.lengthM(), 90, 3);
    for (const PassPair& pair : passes.pairs) CAIRN_NEAR(std::remainder(pair.inB(10) - 10, lap.lengthM()), 0, 0.1);
  }

  void noSettingOfTheDetectorMovesAnAlignment() {
    const std::vector<Run> runs = {{"a", test::simulatedRun(1, "g")}, {"b", test::simulatedRun(2, "g")}};
    QCOMPARE(orThrow(requirePasses(runs, {})).pairs[0].b_m,
             orThrow(requirePasses(runs, orThrow(presetNamed("paper")))).pairs[0].b_m);
  }

  void runsThatShareNoStretchAreRefused() {
    for (uint64_t seed = 4; seed < 10; ++seed) {
      const std::vector<Run> runs = {{"a", passAlong(officeHall(), {0, 0}, 40)},
                                     {"b", passAlong(officeHall(seed), {0, 0}, 40)}};
      CAIRN_CONTAINS(test::failureOf(requirePasses(runs, {})), "share no stretch");
    }
    CAIRN_CONTAINS(test::failureOf(requirePasses({{"bare", passAlong(hallWith({}), {0, 0}, 80)}}, {})),
                   "bare passes no stretch twice");
    CAIRN_CONTAINS(
        test::failureOf(findPasses(
            {{"ring", passAlong(officeHall(), {}, 5)}, {"laser", Trip{officeHall(), laserRig()}.drive(5).log}}, {})),
        "one robot");
  }

  void aRunOfAnotherPlaceIsNamedAndLeftOut() {
    const std::vector<Run> runs = {{"a", passAlong(officeHall(), {0, 0}, 30)},
                                   {"stray", passAlong(officeHall(8), {0, 0}, 30)},
                                   {"b", passAlong(officeHall(), {2, 0.1}, 30)}};
    const Passes passes = orThrow(requirePasses(runs, {}));
    QVERIFY(!passes.includes(1));
    CAIRN_CONTAINS(QString::fromStdString(describe(passes, runs)), "by stray");
  }

  void aRunComparedWithItsOwnPartSaysSo() {
    const RangeLog log = passAlong(officeHall(), {0, 0}, 30);
    const std::vector<Run> runs = {{"whole", log}, {"part", log.cut(101, 500)}};
    CAIRN_CONTAINS(QString::fromStdString(describe(orThrow(requirePasses(runs, {})), runs)), "very same records");
  }

  void theFoldsAddUpToTheComparison() {
    const std::vector<Run> runs = {{"a", passAlong(officeHall(), {0, 0}, 50)},
                                   {"b", passAlong(officeHall(), {3, 0.3}, 50)}};
    const Passes passes = orThrow(requirePasses(runs, {}));
    const Comparison comparison = compare(orThrow(analyseAll(runs, {})), passes);
    const Tuned tuned = orThrow(tune(runs, {}, consistencyJudge(passes)));
    CAIRN_NEAR(tuned.before.score(), comparison.over(&PairScore::one_to_one).mean, 1e-9);
    CAIRN_NEAR(tuned.before.chance(), comparison.over(&PairScore::one_to_one_chance).mean, 1e-9);
    QVERIFY(tuned.after().density() > 0.2);
  }

  void tuningMendsABadThresholdAndFindsWhatTheMarksAskFor() {
    std::vector<double> doors_m;
    for (int door = 0; door < 12; ++door) doors_m.push_back(3 + 5 * door + door % 3 * 0.5);
    const std::vector<Run> runs = {{"hall", Trip{hallWith(doors_m), laserRig()}.drive(64).log}};
    const Tuned tuned = orThrow(tune(runs, {{.threshold = 0.2}}, judgeOfFirstJambs(doors_m)));
    CAIRN_NEAR(tuned.before.score(), 2.0 / 3, 0.03);
    QVERIFY(tuned.after().score() > 0.95);
    QCOMPARE(orThrow(analyse(runs[0].log, {tuned.settings})).landmarks().size(), doors_m.size());
  }

  // Each fold likes another threshold, so whatever the search learns from three fails on the fourth.
  void aGainThatDoesNotHoldOnLeftOutFoldsChangesNothing() {
    const Judge fickle{.tally = [](const std::vector<Analysis>& runs, bool /*with_chance*/) {
      const double threshold = runs[0].method().settings.threshold;
      FoldTallies folds;
      for (size_t fold = 0; fold < kFolds; ++fold) {
        const bool liked = threshold > 2 &&
                           std::min<size_t>(static_cast<size_t>(4 * std::log(threshold / 2) / std::log(5)), 3) != fold;
        folds[fold] = {liked ? 90.0 : threshold > 2 ? 0.0 : 50.0, 100, 0, 100, 200};
      }
      return folds;
    }};
    const Tuned tuned = orThrow(tune({{"run", test::simulatedRun(1)}}, {}, fickle));
    QCOMPARE(tuned.left_out.score(), 0.0);
    QVERIFY(tuned.settings == Settings());
    QCOMPARE(tuned.after().score(), 0.5);
  }
};

const test::Registration<PassesTest> kPassesTest;

}  // namespace cairn::range

#include "passes_test.moc"
