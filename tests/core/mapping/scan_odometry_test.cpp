#include "core/matching/scan_odometry.h"

#include "tests/core/mapping/test_building.h"
#include "tests/support/testing.h"

namespace cairn::mapping {

class ScanOdometryTest : public QObject {
  Q_OBJECT

  const sim::World world_ = ringCorridor(14, 9, 1);
  const std::vector<Pose> truth_ = posesAlong({{0, 0}, {14, 0}, {14, 9}});
  const RangeLog log_ = logAlong(world_, fanOf(181, 30), truth_);

  template <class Odometry>
  double endErrorM(const Odometry& odometry_at) {
    matching::ScanOdometry odometry(log_.rig());
    Pose pose;
    for (size_t i = 0; i < log_.size(); ++i) pose = odometry.take(log_.rangesM(i), odometry_at(i));
    return length(pose.position - truth_.back().position);
  }

 private Q_SLOTS:
  void aScanIsMovedBackToWhereItWasTaken() {
    Random random(3);
    const matching::LaserOutline outline(log_.rig());
    for (int trial = 0; trial < 20; ++trial) {
      const size_t record = random.below(log_.size());
      matching::SurfaceMap map;
      map.add(outline.scanOf(readingsAt(world_, log_.rig(), truth_[record], random)), truth_[record]);
      const Pose off{{random.uniform(-0.15, 0.15), random.uniform(-0.15, 0.15)}, random.uniform(-0.05, 0.05)};
      const matching::Match match = matchScan(outline.scanOf(log_.rangesM(record)), map,
                                              {truth_[record].toOuter(off), matching::covarianceOf(0.3, 0.1)});
      CAIRN_NEAR(length(match.pose.position - truth_[record].position), 0, 0.02);
      CAIRN_NEAR(wrapped(match.pose.heading_rad - truth_[record].heading_rad), 0, radians(0.3));
    }
  }

  void aCovarianceIsCarriedAlongAsSamplesAre() {
    Random random(5);
    const matching::UncertainPose first{{{1, 2}, 0.7}, matching::covarianceOf(0.02, 0.01)};
    const matching::UncertainPose end = first.then({{{6, -3}, 1.1}, {}}).inverse();
    double sum = 0;
    for (int i = 0; i < 2000; ++i) {
      const Pose error{{random.normal(0.02), random.normal(0.02)}, random.normal(0.01)};
      sum += end.chiSquareOf(first.pose.toOuter(error).toOuter(Pose{{6, -3}, 1.1}).toInner(Pose{}));
    }
    CAIRN_NEAR(sum / 2000, 3, 0.2);
  }

  void driftingOdometryIsCorrected() {
    QVERIFY(length(log_.pose(log_.size() - 1).position - truth_.back().position) > 3);
    CAIRN_NEAR(endErrorM([this](size_t i) { return log_.pose(i); }), 0, 0.08);
  }

  void noOdometryIsNeeded() {
    CAIRN_NEAR(endErrorM([](size_t) { return std::nullopt; }), 0, 0.08);
  }

  void odometryMayFreezeAndCatchUp() {
    CAIRN_NEAR(endErrorM([this](size_t i) { return log_.pose(i - i % 5); }), 0, 0.1);
  }

  void aBareCorridorIsSaidToLeaveTheWayOpen() {
    const sim::World bare{.walls = {{{-100, 1}, {100, 1}}, {{-100, -1}, {100, -1}}}};
    const RangeLog log = logAlong(bare, fanOf(181, 8), posesAlong({{0, 0}, {5, 0}}));
    matching::ScanOdometry odometry(log.rig());
    Pose pose;
    for (size_t i = 0; i < log.size(); ++i) pose = odometry.take(log.rangesM(i), log.pose(i));
    QVERIFY(odometry.isTracking());
    QVERIFY(!odometry.isConstrained());
    CAIRN_NEAR(pose.position.x_m, 5.1, 0.25);
    CAIRN_NEAR(pose.position.y_m, 0, 0.03);
  }
};

const test::Registration<ScanOdometryTest> kScanOdometryTest;

}  // namespace cairn::mapping

#include "scan_odometry_test.moc"
