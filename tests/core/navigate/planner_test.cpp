#include "core/navigate/planner.h"

#include <opencv2/imgproc.hpp>

#include "core/common/random.h"
#include "core/sim/plan_world.h"
#include "core/sim/sonar.h"
#include "tests/support/testing.h"

namespace cairn::navigate {
namespace {

constexpr Body kDisc = Body::round(0.25);

/// A hall of 20 x 10 m in a ring of unknown floor, with a wall at x = 10 from y = 0 up to `wall_m`.
plan::Grid hallGrid(double wall_m, const Pose& origin = {}) {
  plan::Grid grid{cv::Mat(200, 400, CV_8U, cv::Scalar(plan::kFree)), {400, 200, 0.05, origin}};
  cv::rectangle(grid.cells, {0, 0, 400, 200}, plan::kUnknown, 3);
  cv::line(grid.cells, {200, 199}, {200, 200 - cvRound(wall_m / 0.05)}, plan::kOccupied);
  return grid;
}

}  // namespace

class PlannerTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theShortestPathIsTwoTangentsAndAnArc() {
    for (const Pose& origin : {Pose(), Pose{{3, -7}, radians(30)}}) {
      const Floor floor(hallGrid(6, origin), {}, kDisc, sim::laserRig());
      const Point from = origin.toOuter(Point{4, 2});
      const Goal goal{origin.toOuter(Point{16, 2})};
      const double radius_m = floor.margins().pass_m;
      const double to_tip_m = std::hypot(6, 4);
      const double exact_m = 2 * (std::sqrt(to_tip_m * to_tip_m - radius_m * radius_m) +
                                  radius_m * (std::atan2(4, 6) + std::asin(radius_m / to_tip_m)));
      CAIRN_NEAR(lengthOf(orThrow(planPath(floor, from, goal, {.prefers_room = false}))), exact_m, 0.15);
      const Polyline roomy = orThrow(planPath(floor, from, goal));
      QVERIFY(lengthOf(roomy) < 1.06 * exact_m && roomy.front() == from && roomy.back() == goal.position);
      for (const Point place : roomy) QVERIFY(floor.clearanceM(place) > 0.5);
    }
  }

  void randomPathsKeepClearOfTheTrueWalls() {
    const sim::World world = orThrow(sim::loadWorld("building"));
    const Floor floor(sim::planOf(world), {}, kDisc, sim::laserRig());
    Random random(1);
    for (int planned = 0; planned < 40;) {
      const Point from{random.uniform(0, 30), random.uniform(0, 19)};
      const Point to{random.uniform(0, 30), random.uniform(0, 19)};
      if (std::min(floor.clearanceM(from), floor.clearanceM(to)) < 0.5) continue;
      const Polyline path = orThrow(planPath(floor, from, {to}));
      for (const Point place : path) QVERIFY(world.clearanceM(place) > floor.margins().pass_m);
      QVERIFY(lengthOf(path) <= 1.15 * lengthOf(orThrow(planPath(floor, from, {to}, {.prefers_room = false}))));
      ++planned;
    }
  }

  void aRefusalSaysWhy() {
    const Zone stairs = {{2, 6}, {4, 6}, {4, 8}, {2, 8}};
    const Floor floor(hallGrid(9.4), {stairs}, kDisc, sim::laserRig());
    const auto failure = [&](Point from, Point to) { return test::failureOf(planPath(floor, from, {to, "it"})); };
    CAIRN_CONTAINS(failure({5, 2}, {15, 2}), "no way to it is wide enough");
    CAIRN_CONTAINS(failure({5, 2}, {10.02, 2}), "it lies in a wall");
    CAIRN_CONTAINS(failure({5, 2}, {3, 7}), "it lies in a keep-out zone");
    CAIRN_CONTAINS(failure({5, 2}, {5, 0.02}), "it lies on unknown floor");
    CAIRN_CONTAINS(failure({5, 2}, {-1e8, 3}), "it lies off the plan");
    CAIRN_CONTAINS(failure({3, 7}, {5, 2}), "the robot stands in a keep-out zone");
    CAIRN_CONTAINS(failure({1e8, 7}, {5, 2}), "the robot stands off the plan");
  }

  void aMarkOnAWallIsApproachedFromTheSideThatCanBeReached() {
    const Floor floor(hallGrid(10), {}, kDisc, sim::laserRig());
    const Point end = orThrow(planPath(floor, {15, 5}, Goal::ofMark("sign", {9.98, 5}))).back();
    CAIRN_NEAR(end.x_m, 10.025 + floor.margins().stand_m, 0.11);
  }

  void aRobotAgainstAWallMayLeaveIt() {
    const Floor floor(hallGrid(6), {}, kDisc, sim::laserRig());
    QVERIFY(planPath(floor, {9.76, 3}, {{4, 2}}));
    QCOMPARE(orThrow(planPath(floor, {4, 2}, {{4, 2}})).size(), 2U);
  }
};

const test::Registration<PlannerTest> kPlannerTest;

}  // namespace cairn::navigate

#include "planner_test.moc"
