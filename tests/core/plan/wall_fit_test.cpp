#include "core/plan/wall_fit.h"

#include <opencv2/core.hpp>

#include "core/plan/simulated_plan.h"
#include "core/sim/corridor_drive.h"
#include "tests/support/testing.h"

namespace cairn::plan {
namespace {

/// Sixteen sonars with poor odometry in a corridor of 40 m, and that corridor's plan.
struct DriftingRun {
  sim::World world = orThrow(sim::loadWorld("g"));
  Grid grid = gridOf(world);
  sim::CorridorDrive drive{world, orThrow(loadLayout("nomad200")), {.scale_error = 0.03, .veer_rad_per_m = 0.02}};
  RangeLog log = drive.finish();

  [[nodiscard]] Pin truePin(size_t record) const {
    return {record, grid.frame.toPixel(drive.truePoses()[record].position)};
  }
  [[nodiscard]] WallMap walls() const { return {grid.cells, grid.frame.m_per_px}; }

  [[nodiscard]] double worstErrorM(const Anchors& anchors, size_t first, size_t end) const {
    const PlacedPath path = PlacedPath::of(log, anchors, grid.frame);
    double worst_m = 0;
    for (size_t record = first; record < end; ++record)
      worst_m = std::max(worst_m, length(path.pose(record).position - drive.truePoses()[record].position));
    return worst_m;
  }
};

}  // namespace

class WallFitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRunIsFoundAndItsDriftMended() {
    const DriftingRun run;
    QVERIFY(run.worstErrorM({Start{run.truePin(0), run.drive.truePoses()[0].heading_rad}}, 0, run.log.size()) > 3);
    const WallFit fit = orThrow(fitToWalls(run.log, run.walls(), {}));
    QVERIFY(!fit.lost_at);
    CAIRN_NEAR(run.worstErrorM(fit.anchors, 0, run.log.size()), 0, 0.3);
    QVERIFY(orThrow(fitToWalls(run.log, run.walls(), fit.anchors)).anchors == fit.anchors);
  }

  void aPlaceThatStandsTwiceNeedsARoughStart() {
    const DriftingRun run;
    cv::Mat twice;
    cv::vconcat(run.grid.cells, run.grid.cells, twice);
    const WallMap walls(twice, run.grid.frame.m_per_px);
    CAIRN_CONTAINS(test::failureOf(fitToWalls(run.log, walls, {})), "more than one place");
    const Pixel start = run.truePin(0).at;
    const WallFit fit = orThrow(fitToWalls(run.log, walls, {Start{{0, {start.x + 10, start.y - 10}}, 0.2}}));
    CAIRN_NEAR(run.worstErrorM(fit.anchors, 0, run.log.size()), 0, 0.3);
  }

  void aWrongScaleOrABlankPlanIsRefused() {
    const DriftingRun run;
    const WallMap too_large(run.grid.cells, 2 * run.grid.frame.m_per_px);
    CAIRN_CONTAINS(test::failureOf(fitToWalls(run.log, too_large, {})), "check the plan's scale");
    const WallMap blank(cv::Mat(100, 100, CV_8U, cv::Scalar(kFree)), 0.1);
    CAIRN_CONTAINS(test::failureOf(fitToWalls(run.log, blank, {})), "no dark walls");
    CAIRN_CONTAINS(test::failureOf(fitToWalls(run.log, blank, {Start{{0, {50, 50}}, 0}})), "do not fit");
  }

  void itStopsWhereThePlanIsBlankAndGoesOnFromAPin() {
    DriftingRun run;
    run.grid.cells.colRange(cvRound(run.truePin(400).at.x), cvRound(run.truePin(650).at.x)).setTo(+kFree);
    WallFit fit = orThrow(fitToWalls(run.log, run.walls(), {Start{run.truePin(0), 0}}));
    QVERIFY(fit.lost_at > 200U && fit.lost_at < 450U && fit.anchors.pins.back().record == fit.lost_at);
    CAIRN_NEAR(run.worstErrorM(fit.anchors, 0, *fit.lost_at), 0, 0.3);

    fit.anchors.setPin(run.truePin(700));
    fit = orThrow(fitToWalls(run.log, run.walls(), fit.anchors));
    QVERIFY(!fit.lost_at && std::ranges::count(fit.anchors.pins, run.truePin(700)) == 1);
    CAIRN_NEAR(run.worstErrorM(fit.anchors, 700, run.log.size()), 0, 0.3);
  }
};
const test::Registration<WallFitTest> kWallFitTest;

}  // namespace cairn::plan

#include "wall_fit_test.moc"
