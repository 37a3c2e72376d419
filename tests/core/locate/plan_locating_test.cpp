#include <opencv2/imgproc.hpp>

#include "core/locate/plan_fit.h"
#include "core/plan/simulated_plan.h"
#include "core/route/rover.h"
#include "core/sim/plan_world.h"
#include "tests/support/testing.h"

namespace cairn::locate {
namespace {

/// A drive through a simulated wing, and the wing's plan.
struct WingRun {
  WingRun(bool laser, double from_m, double to_m, uint64_t wing = 3)
      : site(sim::Site::wing(std::max(30.0, to_m + 1), wing)),
        grid(plan::gridOf(site.world)),
        rover(site, {.laser = laser}, site.poseAt(from_m), 2) {
    rover.driveByHand(from_m, to_m);
  }

  [[nodiscard]] const RangeLog& log() const { return rover.drive().log; }
  [[nodiscard]] Clue start() const { return {0, rover.truths().front()}; }
  [[nodiscard]] double errorM(const std::vector<Estimate>& estimates, size_t record) const {
    return length(estimates[record].pose.position - rover.truths()[record].position);
  }
  [[nodiscard]] double worstErrorM(const std::vector<Estimate>& estimates) const {
    double worst_m = 0;
    for (size_t record = 0; record < estimates.size(); ++record) {
      if (estimates[record].isLocated()) worst_m = std::max(worst_m, errorM(estimates, record));
    }
    return worst_m;
  }
  /// The same readings, with each step of the odometry changed.
  [[nodiscard]] RangeLog withSteps(const std::function<Pose(size_t, const Pose&)>& change) const {
    RangeLog changed(log().rig());
    Pose odometry;
    for (size_t record = 0; record < log().size(); ++record) {
      if (record > 0) odometry = odometry.toOuter(change(record, log().pose(record - 1).toInner(log().pose(record))));
      changed.append(log().rangesM(record), odometry);
    }
    return changed;
  }

  sim::Site site;
  plan::Grid grid;
  route::Rover rover;
};

void addLaserAndSonars() {
  QTest::addColumn<bool>("laser");
  QTest::newRow("sonar") << false;
  QTest::newRow("laser") << true;
}

}  // namespace

class PlanLocatingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void findsTheRobotWithATrueSigma_data() { addLaserAndSonars(); }
  void findsTheRobotWithATrueSigma() {
    QFETCH(const bool, laser);
    const WingRun run(laser, 2, 28);
    const std::vector<Estimate> estimates = followOnPlan(run.log(), PlanMap::of(run.grid));
    QVERIFY(locatedShare(run.log(), estimates) > 0.7);
    CAIRN_NEAR(run.worstErrorM(estimates), 0, 0.25);
    double beyond = 0;
    for (size_t record = 0; record < estimates.size(); ++record)
      beyond += estimates[record].isLocated() && run.errorM(estimates, record) > 2 * estimates[record].sigmaM() ? 1 : 0;
    CAIRN_NEAR(beyond / static_cast<double>(estimates.size()), 0, 0.05);
  }

  void laterRecordsChangeNoEarlierAnswer() {
    const WingRun whole(false, 2, 16);
    RangeLog half(whole.log().rig());
    while (2 * half.size() < whole.log().size())
      half.append(whole.log().rangesM(half.size()), whole.log().pose(half.size()));
    const PlanMapPointer map = PlanMap::of(whole.grid);
    QVERIFY(toCsv(estimateTable(followOnPlan(whole.log(), map)))
                .starts_with(toCsv(estimateTable(followOnPlan(half, map)))));
  }

  void aHintLocatesAtOnceUnlessItIsWrong_data() { addLaserAndSonars(); }
  void aHintLocatesAtOnceUnlessItIsWrong() {
    QFETCH(const bool, laser);
    const WingRun run(laser, 2, 20);
    const PlanMapPointer map = PlanMap::of(run.grid);
    const std::vector<Estimate> told = followOnPlan(run.log(), map, std::array{Clue{0, run.start().pose, 0.1}});
    QVERIFY(std::ranges::all_of(told, &Estimate::isLocated));
    CAIRN_NEAR(run.worstErrorM(told), 0, 0.15);
    const std::vector<Estimate> misled = followOnPlan(run.log(), map, std::array{Clue{0, run.site.poseAt(22)}});
    QVERIFY(misled.back().isLocated());
    CAIRN_NEAR(run.errorM(misled, misled.size() - 1), 0, 0.15);
  }

  void sonarsKeepTheirFixWhereWallsReallyAreThick() {
    sim::Site site = sim::Site::wing(30, 3);
    plan::Grid grid = plan::gridOf(site.world);
    const int side_px = cvRound(0.3 / grid.frame.m_per_px) | 1;
    cv::Mat walls;
    cv::dilate(grid.cells == plan::kOccupied, walls, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side_px, side_px}));
    grid.cells.setTo(plan::kOccupied, walls);
    // A survey leaves the outside unknown.
    cv::floodFill(grid.cells, {0, 0}, plan::kUnknown);
    site.world = sim::worldOf(grid);
    route::Rover rover(site, {}, site.poseAt(2), 2);
    rover.driveByHand(2, 28);
    const PlanMapPointer map = PlanMap::of(grid);
    QVERIFY(map->isSmeared());
    const std::vector<Estimate> estimates =
        followOnPlan(rover.drive().log, map, std::array{Clue{0, rover.truths().front(), 0.1}});
    QVERIFY(std::ranges::all_of(estimates, &Estimate::isLocated));
    CAIRN_NEAR(length(estimates.back().pose.position - rover.truths().back().position), 0, 0.15);
  }

  void isLostWhenCarriedAndThenFoundAgain_data() { addLaserAndSonars(); }
  void isLostWhenCarriedAndThenFoundAgain() {
    QFETCH(const bool, laser);
    WingRun run(laser, 1, 8);
    run.rover.place(run.site.poseAt(17));
    run.rover.driveByHand(17, 28);
    const std::vector<Estimate> estimates = followOnPlan(run.log(), PlanMap::of(run.grid), std::array{run.start()});
    QVERIFY(std::ranges::count(estimates, Status::kLost, &Estimate::status) > 0);
    QVERIFY(estimates.back().isLocated());
    CAIRN_NEAR(run.errorM(estimates, estimates.size() - 1), 0, 0.15);
  }

  void keepsSearchingInAnotherBuilding_data() { addLaserAndSonars(); }
  void keepsSearchingInAnotherBuilding() {
    QFETCH(const bool, laser);
    const PlanMapPointer map = PlanMap::of(plan::gridOf(sim::Site::wing(30, 3).world));
    // Every wing is as wide as that one, and has the same corners.
    for (uint64_t wing = 4; wing < 8; ++wing) {
      const WingRun run(laser, 3, 15, wing);
      CAIRN_NEAR(locatedShare(run.log(), fitToPlan(run.log(), map)), 0, 0);
    }
  }

  void aPlaceThatStandsTwiceNeedsARoughStart() {
    WingRun run(true, 2, 14);
    cv::vconcat(run.grid.cells.clone(), run.grid.cells.clone(), run.grid.cells);
    run.grid.frame.height_px *= 2;
    CAIRN_CONTAINS(test::failureOf(guarded([&] { return fitOrRescale(run.log(), run.grid, true); })), "no one place");
    const Clue rough{0, run.start().pose.toOuter(Pose{{0.2, -0.2}, 0.2})};
    const std::vector<Estimate> estimates = fitToPlan(run.log(), PlanMap::of(run.grid), std::array{rough});
    QVERIFY(locatedShare(run.log(), estimates) > 0.98);
    CAIRN_NEAR(run.worstErrorM(estimates), 0, 0.15);
  }

  void learnsTheScaleAndVeerOfOdometry() {
    const WingRun run(true, 1, 29);
    const PlanMapPointer map = PlanMap::of(run.grid);
    const auto learned_from = [&](const RangeLog& log) {
      Localiser localiser(map, log.rig());
      while (localiser.recordsTaken() < log.size()) localiser.takeNext(log);
      return localiser.belief().calibration();
    };
    const Calibration own = learned_from(run.log());
    const Calibration worse = learned_from(run.withSteps([](size_t, const Pose& step) {
      return Pose{0.95 * step.position, step.heading_rad - 0.06 * step.position.x_m};
    }));
    CAIRN_NEAR(worse.veer_rad_per_m - own.veer_rad_per_m, 0.06, 0.015);
    CAIRN_NEAR(worse.stretch - own.stretch, 0.04, 0.02);
  }

  void survivesReversingThatIsLoggedAsGoingAhead() {
    WingRun run(true, 2, 9);
    for (const double speed_m_per_s : {0.0, -0.3, 0.0, 0.3}) {
      for (int i = 0; i < 40; ++i) run.rover.step({speed_m_per_s, 0});
    }
    const RangeLog log = run.withSteps([](size_t, const Pose& step) {
      return Pose{(step.position.x_m < 0 ? -1 : 1) * step.position, step.heading_rad};
    });
    const std::vector<Estimate> estimates = followOnPlan(log, PlanMap::of(run.grid), std::array{run.start()});
    QVERIFY(estimates.back().isLocated());
    CAIRN_NEAR(run.worstErrorM(estimates), 0, 0.5);
  }

  void aFitLeavesOutWhatThePlanLacksAndGoesOn() {
    WingRun run(true, 1, 44);
    const auto record_at = [&](double travel_m) { return nearestIndex(run.log().travelM(), travel_m); };
    const plan::Pixel middle = run.grid.frame.toPixel(run.rover.truths()[record_at(21)].position);
    cv::circle(run.grid.cells, cv::Point2d(middle.x, middle.y), cvRound(7 / run.grid.frame.m_per_px), +plan::kFree,
               cv::FILLED);
    const std::vector<Estimate> estimates = fitToPlan(run.log(), PlanMap::of(run.grid));
    QVERIFY(estimates.front().isLocated() && estimates.back().isLocated());
    QVERIFY(!estimates[record_at(21)].isLocated());
    CAIRN_NEAR(run.worstErrorM(estimates), 0, 0.3);
  }

  void aWrongScaleIsEstimatedAndOffered() {
    WingRun run(true, 1, 25);
    cv::resize(run.grid.cells, run.grid.cells, {}, 1.0 / 3, 1.0 / 3, cv::INTER_AREA);
    cv::threshold(run.grid.cells, run.grid.cells, 150, plan::kFree, cv::THRESH_BINARY);
    const double true_m_per_px = 3 * run.grid.frame.m_per_px;
    run.grid.frame = {run.grid.cells.cols, run.grid.cells.rows, 0.7 * true_m_per_px};
    const PlanFit fit = fitOrRescale(run.log(), run.grid, true);
    QVERIFY(fit.estimates.empty());
    CAIRN_NEAR(fit.offered_m_per_px.value_or(0) / true_m_per_px, 1, 0.015);
  }

  void wordsArcsAndDimensionLinesAreNotWalls() {
    cv::Mat walls(400, 600, CV_8U, cv::Scalar(plan::kFree));
    cv::rectangle(walls, {50, 50}, {550, 350}, +plan::kOccupied, 6);
    walls(cv::Rect(400, 200, 13, 13)).setTo(+plan::kOccupied);
    const plan::Grid drawing{walls.clone(), {600, 400, 0.025}};
    cv::putText(drawing.cells, "CORRIDOR", {120, 200}, cv::FONT_HERSHEY_SIMPLEX, 0.7, +plan::kOccupied);
    cv::ellipse(drawing.cells, {300, 50}, {40, 40}, 0, 0, 90, +plan::kOccupied);
    cv::line(drawing.cells, {50, 20}, {550, 20}, +plan::kOccupied);
    const cv::Mat differs = wallsOf(drawing) != (walls == plan::kOccupied);
    CAIRN_NEAR(cv::countNonZero(differs), 0, 20);
  }

  void aBlankPlanIsRefused() {
    const plan::Grid blank{cv::Mat(100, 100, CV_8U, cv::Scalar(plan::kFree)), {100, 100, 0.1}};
    CAIRN_CONTAINS(test::failureOf(guarded([&] { return PlanMap::of(blank); })), "no dark walls");
  }
};
const test::Registration<PlanLocatingTest> kPlanLocatingTest;

}  // namespace cairn::locate

#include "plan_locating_test.moc"
