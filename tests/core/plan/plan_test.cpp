#include "core/common/random.h"
#include "core/plan/clusters.h"
#include "core/plan/score.h"
#include "core/plan/simulated_plan.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn::plan {
namespace {

constexpr Frame kTestFrame{1000, 800, 0.05, {{-10, -20}, 0.3}};

/// Straight from corner to corner, a record each 0.1 m.
RangeLog through(const std::vector<Point>& corners) {
  RangeLog log(test::leftSonar());
  for (size_t i = 1; i < corners.size(); ++i) {
    const Point leg = corners[i] - corners[i - 1];
    for (int step = 0; step < std::lround(10 * length(leg)); ++step) {
      log.append(std::vector{1.0F}, Pose{corners[i - 1] + 0.1 * step / length(leg) * leg, directionOf(leg)});
    }
  }
  return log;
}

/// As odometry that veers and has the wrong scale would tell it.
RangeLog drifted(const RangeLog& truth, double veer_rad_per_m, double scale) {
  RangeLog log(truth.rig());
  Pose pose;
  for (size_t record = 0; record < truth.size(); ++record) {
    const Pose step = truth.pose(std::max<size_t>(record, 1) - 1).toInner(truth.pose(record));
    pose = pose.toOuter(Pose{scale * step.position, step.heading_rad + veer_rad_per_m * length(step.position)});
    log.append(truth.rangesM(record), pose);
  }
  return log;
}

Outing outingAlong(const std::vector<Point>& corners, std::vector<double> landmarks_m) {
  return {"run", {through(corners), {}}, std::move(landmarks_m)};
}

Mark markAt(Point place, Mark::Kind kind = Mark::Kind::kMade) {
  return {.at = kTestFrame.toPixel(place), .kind = kind};
}

}  // namespace

class PlanTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void framePutsTheLowerLeftCornerAtTheOrigin() {
    const Frame frame{100, 50, 0.1, {{1, 2}, kPi / 2}};
    CAIRN_NEAR(length(frame.toWorld({0, 50}) - Point{1, 2}), 0, 1e-12);
    CAIRN_NEAR(length(frame.toWorld({100, 0}) - Point{-4, 12}), 0, 1e-12);
    CAIRN_NEAR(pixelsBetween(frame.toPixel(frame.toWorld({12, 34})), {12, 34}), 0, 1e-9);
  }

  void aStartAloneMovesTheRunRigidly() {
    const RangeLog log = through({{0, 0}, {10, 0}});
    const PlacedPath path = PlacedPath::of(log, {Start{{0, kTestFrame.toPixel({3, 4})}, kPi / 2 - 0.3}}, kTestFrame);
    CAIRN_NEAR(length(path.pose(50).position - Point{3, 9}), 0, 1e-6);
  }

  void pinsAreMetExactlyAndTheDriftBetweenThemIsMended() {
    const RangeLog truth = through({{0, 0}, {20, 0}, {20, 15}, {0, 15}, {0, 0}, {20, 0}});
    Random random(1);
    for (int trial = 0; trial < 10; ++trial) {
      const RangeLog log = drifted(truth, random.uniform(-0.03, 0.03), random.uniform(0.93, 1.07));
      Anchors anchors;
      for (const size_t record : {0, 200, 350, 550, 700, 899})
        anchors.setPin({record, kTestFrame.toPixel(truth.pose(record).position)});
      const PlacedPath path = PlacedPath::of(log, anchors, kTestFrame);
      for (const Pin& pin : anchors.pins)
        CAIRN_NEAR(pixelsBetween(kTestFrame.toPixel(path.pose(pin.record).position), pin.at), 0, 1e-6);
      for (size_t record = 1; record < log.size(); ++record) {
        CAIRN_NEAR(length(path.pose(record).position - truth.pose(record).position), 0, 0.15);
        CAIRN_NEAR(length(path.pose(record).position - path.pose(record - 1).position), 0.1, 0.01);
      }
    }
  }

  void absurdPinsStillGiveAFinitePath() {
    const RangeLog log = through({{0, 0}, {10, 0}, {0, 0}});
    Random random(2);
    for (int trial = 0; trial < 30; ++trial) {
      Anchors anchors;
      for (int pin = 0; pin < 4; ++pin)
        anchors.setPin({random.below(trial % 2 == 0 ? 260 : 4), {random.uniform(0, 1000), random.uniform(0, 800)}});
      const PlacedPath path = PlacedPath::of(log, anchors, kTestFrame);
      for (size_t record = 0; record < log.size(); ++record) QVERIFY(length(path.pose(record).position) < 1e4);
    }
  }

  void clustersCountOnlyThePassesThatWentByInTheirDirection() {
    const std::vector<Outing> runs = {
        outingAlong({{0, 0}, {20, 0}}, {9.9}), outingAlong({{0, 0.8}, {20, 0.8}}, {10.1, 15}),
        outingAlong({{0, 0}, {20, 0}}, {}),    outingAlong({{0, 0}, {8, 0}}, {}),
        outingAlong({{0, 6}, {20, 6}}, {10}),  outingAlong({{20, 0}, {0, 0}}, {10}),
        outingAlong({{20, 0}, {0, 0}}, {10})};
    const auto clusters = findClusters(runs, {});
    QCOMPARE(clusters.size(), 2U);
    QCOMPARE(clusters[0].caption(), "seen in 2 of 3 passes");
    CAIRN_NEAR(length(clusters[0].centre.position - Point{10, 0.4}), 0, 1e-6);
    CAIRN_NEAR(clusters[0].spread_m, 0.1, 1e-6);
    QCOMPARE(clusters[1].caption(), "seen in 2 of 2 passes");
    CAIRN_NEAR(std::abs(clusters[1].centre.heading_rad), kPi, 1e-6);
  }

  void lapsOfOneLogArePasses() {
    std::vector<Point> corners = {{0, 0}};
    for (int lap = 0; lap < 4; ++lap) corners.insert(corners.end(), {{10, 0}, {10, 10}, {0, 10}, {0, 0}});
    const auto clusters = findClusters({outingAlong(corners, {5, 45, 45.3, 125})}, {});
    QCOMPARE(clusters.size(), 1U);
    QCOMPARE(clusters[0].caption(), "seen in 3 of 4 passes");
  }

  void scoreMatchesOneToOneAndIgnoresMarksOutOfSight() {
    const std::vector<Mark> marks = {markAt({3, 1}), markAt({8, -1.5}), markAt({12, 1}),
                                     markAt({5, 9}), markAt({21.5, 0}), markAt({12.5, 0}, Mark::Kind::kRejected)};
    const Score score =
        scoreAgainst(marks, kTestFrame, {outingAlong({{0, 0}, {20, 0}}, {2.8, 3.5, 8.4, 12.5, 17})}, {}).back();
    CAIRN_NEAR(score.precision(), 2.0 / 5, 1e-12);
    CAIRN_NEAR(score.recall(), 2.0 / 3, 1e-12);
    CAIRN_NEAR(score.offsetM(), 0.3, 1e-6);
    CAIRN_NEAR(score.f1(), 0.5, 1e-12);
  }

  void marksAtRandomScoreNoBetterThanChanceAndTrueOnesDo() {
    Random random(2);
    std::vector<double> landmarks_m;
    std::vector<Mark> at_random;
    std::vector<Mark> at_landmarks;
    for (int i = 0; i < 60; ++i) landmarks_m.push_back(3 * i + random.uniform(0, 2.5));
    for (size_t i = 0; i < 20; ++i) {
      at_random.push_back(markAt({random.uniform(0, 180), 1}));
      at_landmarks.push_back(markAt({landmarks_m[3 * i], 1}));
    }
    const std::vector<Outing> runs = {outingAlong({{0, 0}, {180, 0}}, landmarks_m)};
    QVERIFY(!scoreAgainst(at_random, kTestFrame, runs, {}).back().beatsChance());
    const std::vector<Score> scores = scoreAgainst(at_landmarks, kTestFrame, runs, {});
    QVERIFY(scores.back().beatsChance());
    // A landmark each 3 m finds what lies within 1 m of it: two thirds of the way, less their overlap.
    CAIRN_NEAR(scores.back().matched_by_chance / 20, 0.63, 0.08);
    QCOMPARE(toCsv(hitTable({at_landmarks[0]}, scoreAgainst({at_landmarks[0]}, kTestFrame,
                                                            {runs[0], outingAlong({{0, 0}, {9, 0}}, {})}, {}))),
             "mark,hits,misses,offset_m\nmark 1,1,1,0\n");
  }

  void gridHasWallsWhereReadingsEndAndFloorBefore() {
    const Grid grid = orThrow(drawGrid({through({{0, 0}, {10, 0}}), {}}, {.cell_m = 0.15}));
    const auto cell_at = [&](Point place) {
      return grid.cells.at<uint8_t>(static_cast<int>(grid.frame.toPixel(place).y),
                                    static_cast<int>(grid.frame.toPixel(place).x));
    };
    QCOMPARE(cell_at({5, 1}), +kOccupied);
    QCOMPARE(cell_at({5, 0.5}), +kFree);
    QCOMPARE(cell_at({5, 1.5}), +kUnknown);
    QCOMPARE(cell_at({5, -0.5}), +kUnknown);
    CAIRN_CONTAINS(test::failureOf(drawGrid({through({{0, 0}, {90, 90}}), {}}, {.cell_m = 0.005})), "limit");
  }
};

const test::Registration<PlanTest> kPlanTest;

}  // namespace cairn::plan

#include "plan_test.moc"
