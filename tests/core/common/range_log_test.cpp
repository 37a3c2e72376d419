#include "core/common/range_log.h"

#include "tests/support/testing.h"

namespace cairn {

class RangeLogTest : public QObject {
  Q_OBJECT

  /// Straight along x in steps of 5 cm.
  static void drive(RangeLog& log, double from_m, double to_m) {
    for (int step = 0; from_m + 0.05 * step < to_m + 1e-9; ++step) log.append({}, Pose{{from_m + 0.05 * step, 0}, 0});
  }

 private Q_SLOTS:
  void noEchoStaysApartFromUnknown() {
    constexpr float kFar = std::numeric_limits<float>::infinity();
    const auto through_double = static_cast<float>(static_cast<double>(kNoEcho));
    const std::vector<float> given = {1.5F, 4, kFar, through_double, kNoReading, 0, -1, -kFar};
    RangeLog log(Rig{.sensors = std::vector<Sensor>(given.size()), .reach_m = 4});
    log.append(given, 0.0);
    const auto kept = log.rangesM(0);
    QCOMPARE(kept[0], 1.5F);
    for (size_t i = 1; i < kept.size(); ++i) {
      QVERIFY(std::isnan(kept[i]));
      QCOMPARE(isNoEcho(kept[i]), i <= 3);
      QCOMPARE(isUnknown(kept[i]), i > 3);
      QCOMPARE(std::isinf(spelledOut(kept[i])), i <= 3);
    }
  }

  void aResetAddsNoTravel() {
    RangeLog log;
    drive(log, 0, 2);
    drive(log, 0.05, 1);
    QCOMPARE(log.motions()[41], Motion::kJump);
    CAIRN_NEAR(log.lengthM(), 2.95, 1e-9);
  }

  void drivingThroughTheOriginIsNoReset() {
    RangeLog log;
    drive(log, -2, 2);
    QCOMPARE(std::ranges::count(log.motions(), Motion::kJump), 0);
  }

  void aLeapIsAJumpOnlyIfThereWasNoTimeToDriveIt() {
    for (const double elapsed_s : {0.1, 4.0}) {
      RangeLog log;
      for (int step = 0; step <= 20; ++step) log.append({}, Pose{{step / 20.0, 0}, 0}, step / 10.0);
      log.append({}, Pose{{3, 0}, 0}, 2 + elapsed_s);
      CAIRN_NEAR(log.lengthM(), elapsed_s < 1 ? 1 : 3, 1e-9);
    }
  }

  void brokenOdometryIsAJump() {
    RangeLog log;
    drive(log, 0, 1);
    log.breakOdometry();
    drive(log, 2, 3);
    QCOMPARE(std::ranges::count(log.motions(), Motion::kJump), 1);
    CAIRN_NEAR(log.lengthM(), 2, 1e-9);
    const RangeLog part = log.cut(10, 32);
    QVERIFY(part.size() == 22 && part.firstRecord() == 10 && part.cut(1, 2).firstRecord() == 11);
    CAIRN_NEAR(part.lengthM(), 1, 1e-9);
  }
};

const test::Registration<RangeLogTest> kRangeLogTest;

}  // namespace cairn

#include "range_log_test.moc"
