#include "devices/safety/sensor_check.h"

#include <QSettings>

#include "devices/kteam/kteam_codec.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class SensorCheckTest : public QObject {
  Q_OBJECT

  /// Passes for a real Koala, which sends its readings in the reverse of the assumed order.
  struct OddKoala : TestBench {
    OddKoala() : TestBench({RobotKind::kKoala}) {
      is_labelled = false;
      twin.faceWall(0.5);
      spoil = [this](const std::string& bytes) {
        auto line = kteam::decodeLine(bytes.substr(0, bytes.find('\r')));
        if (bytes.starts_with('b')) return std::vector<std::string>{"b,5.02,5.01\n"};
        if (!line || line->letter != 'n') return std::vector{bytes};
        for (const size_t sensor : covered) line->numbers[sensor] = 900;
        std::ranges::reverse(line->numbers);
        return std::vector{encode(*line)};
      };
    }
    void cover(SensorCheck& check, std::vector<size_t> sensors, double duration_s) {
      covered = std::move(sensors);
      for (const double end_s = now_s + duration_s; now_s < end_s; tick()) check.take(state().readings, now_s);
    }

    std::vector<size_t> covered;
  };

 private Q_SLOTS:
  void cleanup() { QSettings("Cairn", "sensor-checks").clear(); }

  void aKoalaDrivesByItselfOnlyAfterOneCheck() {
    OddKoala koala;
    QVERIFY(koala.connectAndArm());
    koala.drive({0.1, 0}, Source::kAutomatic, 0.5);
    QVERIFY(koala.state().verdict.hold == Hold::kUnchecked && koala.state().log.lengthM() == 0);

    SensorCheck check(koala.state().log.rig(), koala.state().sensor_order);
    for (size_t sensor = 0; sensor < 16; ++sensor) {
      koala.cover(check, {}, 0.3);
      koala.cover(check, {sensor}, 1);
    }
    QVERIFY(check.isDone() && check.order().front() == 15 && check.order().back() == 0);
    keepSensorOrder("koala", check.order());

    OddKoala next_day;
    QVERIFY(next_day.connectAndArm());
    next_day.drive({0.1, 0}, Source::kAutomatic, 8);
    QVERIFY(next_day.state().verdict.hold == Hold::kObstacle && next_day.state().log.lengthM() > 0.2);
    QVERIFY(!next_day.has_touched);
  }

  void onlyASteadyCoverOfOneNewSensorCounts() {
    OddKoala koala;
    QVERIFY(koala.connect());
    SensorCheck check(koala.state().log.rig(), {});
    koala.cover(check, {}, 0.3);
    CAIRN_CONTAINS(check.instruction().c_str(), "at the front, 2 cm left of the middle");
    koala.cover(check, {3}, 0.3);
    koala.cover(check, {0, 1}, 2);
    QCOMPARE(check.sensor(), 0U);
    koala.cover(check, {0}, 3);
    koala.cover(check, {}, 0.3);
    koala.cover(check, {0}, 1);
    QCOMPARE(check.sensor(), 1U);
    CAIRN_CONTAINS(check.instruction().c_str(), "checked already");
  }

  void aDamagedResultCountsAsNone() {
    keepSensorOrder("koala", {0, 1, 1});
    QVERIFY(keptSensorOrder("koala", 3).empty() && keptSensorOrder("koala", 16).empty());
  }
};

const test::Registration<SensorCheckTest> kSensorCheckTest;

}  // namespace cairn::devices

#include "sensor_check_test.moc"
