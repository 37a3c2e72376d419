#include <fmt/format.h>

#include "core/formats/log/log_proposal.h"
#include "tests/core/formats/log_text.h"
#include "tests/core/formats/room.h"

namespace cairn {

class TableShapesTest : public QObject {
  Q_OBJECT

  /// `row` is a format with the row's number in it.
  static std::string rows(const char* row, int count = 10) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(row), i);
    return text;
  }

  /// The worst difference from what a laser at the room's origin sees, but for beams that meet a corner.
  static double missInRoomM(const RangeLog& log, size_t record) {
    std::vector<double> misses_m;
    for (size_t beam = 0; beam < log.rig().sensors.size(); ++beam) {
      const double miss_m = std::abs(log.rangesM(record)[beam] - test::rangeInRoom(log.rig().sensors[beam].mount));
      misses_m.push_back(std::isnan(miss_m) ? 9 : miss_m);
    }
    std::ranges::sort(misses_m);
    return misses_m[misses_m.size() * 9 / 10];
  }

 private Q_SLOTS:
  void statusLinesAreLeftOutAndNamed() {
    const std::string head = "distance_m,range_0deg,range_90deg\n";
    const std::string body = rows("{0},1.{0},2\n");
    for (const char* status : {"Obstacle ahead, turning", "Battery: 7.4 V", "low battery, 7, stopping, now",
                               "left,then,right", "[WARN] timeout", "distance_m,range_0deg,range_90deg"}) {
      const auto loaded = test::loadText(head + body + status + "\n" + body);
      QCOMPARE(test::plainOf(loaded), test::plainOf(test::loadText(head + body + body)));
      CAIRN_CONTAINS(test::notesOf(loaded), "a line that is no row is left out, line 12");
    }
    for (const char* torn : {"3,1.2\n", "x3,1.2,2\n"}) {
      CAIRN_CONTAINS(test::failureOf(test::loadText(head + body + torn + body)), "line 12");
    }
  }

  void aCaptureMayBeginWithinALine() {
    const LogOptions options{.step_m = 0.1, .columns = "range_0deg,range_45deg,range_90deg"};
    QCOMPARE(orThrow(test::loadText("5,2\n" + rows("1.{},1.5,2\n"), options)).log.size(), 10U);
  }

  void labelledValuesAreColumns() {
    const test::Scratch scratch;
    const LogOptions options{.layout = scratch.write("rig.json", R"({"format": "cairn-rig", "version": 1, "sensors": [
                                 {"name": "F", "bearing_deg": 0}, {"name": "L", "bearing_deg": 90}]})"),
                             .step_m = 1,
                             .unit = LogOptions::Unit::kCentimetres};
    const QString plain =
        test::plainOf(test::loadText("distance_m,range_0deg,range_90deg\n" + rows("{0},2.5,0.8{0}\n")));
    for (const char* row : {"L:8{} F:250\n", "F = 250, L = 8{}\r\n", "L: 8{} cm | F: 2500mm\n", "L:8{}\nF:250\n",
                            "12:30:05.120 -> L:8{}\tF:250\n"}) {
      QCOMPARE(test::plainOf(test::loadText("Starting\nBattery: 7.4 V\n" + rows(row), options)), plain);
    }
  }

  void rowsOfSingleMessagesMakeRounds() {
    const auto loaded =
        test::loadText("__time,/odom/pose/position/x,/odom/pose/position/y,yaw_deg,range_0deg,range_90deg\n" +
                       rows("{0}.0,0.{0},0,0,,\n{0}.2,,,,1.{0},\n{0}.5,,,,,2.{0}\n"));
    CAIRN_CONTAINS(test::notesOf(loaded), "each row holds one message");
    QCOMPARE(loaded->log.size(), 10U);
    QVERIFY(loaded->log.rangesM(3)[0] == 1.3F && loaded->log.rangesM(3)[1] == 2.3F);
    CAIRN_NEAR(loaded->log.pose(3).position.x_m, 0.35, 1e-9);
  }

  void aSensorThatSeldomAnswersMakesNoRounds() {
    const RangeLog log =
        orThrow(test::loadText("distance_m,range_0deg,range_90deg\n" + rows("{},1,\n") + "10,,2\n")).log;
    QVERIFY(log.size() == 11 && isUnknown(log.rangesM(10)[0]));
  }

  void oneBeamARowMakesScans_data() {
    QTest::addColumn<QString>("header");
    QTest::addColumn<double>("step_deg");
    QTest::addColumn<double>("per_degree");
    QTest::addColumn<double>("per_metre");
    QTest::newRow("as an RPLIDAR") << "Angle,Distance,Quality" << 1.003 << 1.0 << 1000.0;
    QTest::newRow("falling") << "theta_deg,range_cm,q" << -2.0 << 1.0 << 100.0;
    QTest::newRow("radians") << "bearing,r,q" << 0.9 << kPi / 180 << 1.0;
  }
  void oneBeamARowMakesScans() {
    QFETCH(QString, header);
    QFETCH(double, step_deg);
    QFETCH(double, per_degree);
    QFETCH(double, per_metre);
    std::string text = header.toStdString() + "\n";
    for (int beam = -3; std::abs(beam * step_deg) < 5 * 360; ++beam) {
      const double angle_deg = std::fmod(3600 + (beam + 0.1) * step_deg, 360);
      text +=
          fmt::format("{},{},15\n", angle_deg * per_degree, per_metre * test::rangeInRoom({{}, radians(angle_deg)}));
    }
    const auto loaded = test::loadText(text, {.step_m = 0.1});
    CAIRN_CONTAINS(test::notesOf(loaded), "counter-clockwise");
    QCOMPARE(loaded->log.size(), 5U);
    QVERIFY(missInRoomM(loaded->log, 2) < 0.1);
  }

  void aServoThatSweepsToAndFroMakesAScanEachWay() {
    std::string text = "angle_deg,distance_m\n";
    for (int step = 0; step <= 4 * 18; ++step) {
      const int angle_deg = 10 * (18 - std::abs(step % 36 - 18));
      text += fmt::format("{},{}\n", angle_deg, test::rangeInRoom({{}, radians(angle_deg)}));
    }
    const RangeLog log = orThrow(test::loadText(text, {.step_m = 0.1})).log;
    QVERIFY(log.size() == 4 && log.rig().sensors.size() == 19 && missInRoomM(log, 1) < 1e-3);
  }

  void rangesMayStandInOneCell() {
    const std::string head = "time,header.stamp.secs,header.stamp.nsecs,angle_min,angle_increment,range_max,ranges\n";
    for (const char* list :
         {"\"(1.5, inf, nan, 2)\"", "\"array('f', [1.5, inf, nan, 2.0])\"", "[1.5 9\n null 2]", "1.5;inf;0;2"}) {
      const std::string cell = list[0] == '[' ? fmt::format("\"{}\"", list) : list;
      const auto loaded = test::loadText(head + "today,7,500000000,0,0.5,8," + cell + "\n", {.step_m = 1});
      QVERIFY2(loaded, qPrintable(test::failureOf(loaded)));
      const auto ranges_m = loaded->log.rangesM(0);
      QVERIFY(ranges_m.size() == 4 && ranges_m[0] == 1.5F && isNoEcho(ranges_m[1]) && isUnknown(ranges_m[2]));
      QCOMPARE(loaded->log.timesS()[0], 7.5);
    }
    CAIRN_CONTAINS(test::failureOf(test::loadText(head + "0,7,0,0,0.5,8,\"[1, ..., 2]\"\n")), "was shortened");
    CAIRN_CONTAINS(test::failureOf(test::loadText(head + "0,7,0,,0.5,8,\"[1, 2]\"\n")), "does not state its angles");
    CAIRN_CONTAINS(test::failureOf(test::loadText("time,ranges\n0,\"[1, 2]\"\n")), "give a layout");
  }

  void aProposalNamesWhatTheNumbersShow() {
    const test::Scratch scratch;
    const auto proposed = [&](const std::string& head, const std::function<std::string(int, const Pose&)>& row) {
      std::string text = head;
      for (int i = 0; i < 100; ++i) text += row(i, test::swerveAt(i / 10.0)) + "\n";
      return proposeOptions(scratch.write("log", text)).columns;
    };
    QCOMPARE(proposed("",
                      [](int i, const Pose& pose) {
                        return fmt::format("{},{},{},{},{},{},{}", i, 100 * i, 100 * pose.position.x_m,
                                           100 * pose.position.y_m, pose.heading_rad, 80 + i % 7, 250 - i % 3);
                      }),
             "skip,time[ms],x[cm],y[cm],heading[rad],range[cm]*2");
    QCOMPARE(proposed("x,y,theta,L,F\n",
                      [](int i, const Pose& pose) {
                        return fmt::format("{},{},{},{},1.5", pose.position.x_m, pose.position.y_m,
                                           degrees(pose.heading_rad), 1 + i % 2);
                      }),
             "x,y,theta[deg],range_90deg,range_0deg");
    QCOMPARE(proposed("", [](int i, const Pose&) { return fmt::format("{} {} 15", i % 30 * 12, 900 + i % 11); }),
             "angle[deg],range[mm],skip");
    QCOMPARE(
        proposed("distance_m,range_0deg,volts\n", [](int i, const Pose&) { return fmt::format("{},2.{},12", i, i); }),
        "");
  }

  void theNumberOfBeamsMayVary() {
    for (const bool with_intensities : {false, true}) {
      std::string text = "%time,field.angle_min,field.angle_increment" + rows(",field.ranges{}", 60);
      text += (with_intensities ? rows(",field.intensities{}", 60) : "") + "\n";
      for (const int beams : {60, 359, 360, 361, 363, 360}) {
        text += fmt::format("1,{},{},{}{}\n", -kPi, 2 * kPi / beams, fmt::join(test::scanInRoom({}, beams), ","),
                            with_intensities ? rows(",47", beams) : "");
      }
      const RangeLog log = orThrow(test::loadText(text, {.step_m = 0.1})).log;
      const std::string padded = QByteArray::fromStdString(text).replace("\n", ",\n").toStdString();
      QCOMPARE(test::plainOf(test::loadText(padded, {.step_m = 0.1})), test::plainOf(LoadedLog{log}));
      QVERIFY(log.size() == 6 && log.rig().sensors.size() == 360);
      QVERIFY(missInRoomM(log, 1) < 0.1 && missInRoomM(log, 4) < 0.1);
      QVERIFY(log.rangesM(0)[6] > 0 && isUnknown(log.rangesM(0)[3]));
    }
  }
};

const test::Registration<TableShapesTest> kTableShapesTest;

}  // namespace cairn

#include "table_shapes_test.moc"
