#include "core/common/log_survey.h"
#include "tests/core/formats/log_text.h"

namespace cairn {

class CarmenTest : public QObject {
  Q_OBJECT

  using Stream = LogOptions::Stream;

  static constexpr const char* kEveryLine =
      "# CARMEN Logfile\n"
      "PARAM robot_frontlaser_offset 0.25 0 host 0\n"
      "PARAM robot_rearlaser_offset 0.5 0 host 0\n"
      "PARAM robot_name Anna 0 host 0\n"
      "ODOM 1 2 0 0 0 0 9 host 0\n"
      "NMEAGGA 1 2 N\n"
      "FLASER 3 1 2 81.91 7.25 8 0 3 4 0 10 host 1\n"
      "RLASER 3 4 5 6 0 0 0 3 4 0 11 host 2\n"
      "ROBOTLASER1 0 -1 2 1 8 0.01 1 3 1.5 8 2.5 2 70 80 5 6.5 1.5707963267949 5 6 0 0 0 0 0 0 12 host 3\n"
      "RAWLASER1 0 -0.5 1 0.5 8 0.01 0 3 3 3.5 4 0 13 host 4\n"
      "SONAR 0.4 2 1.25 2.25 0 0.1 1.5 0 -0.1 -1.5 14 host 5\n";

  static RangeLog read(Stream stream) { return orThrow(test::loadText(kEveryLine, {.stream = stream})).log; }
  static std::string scan(int number) { return fmt::format("FLASER 2 81.83 2 0 0 0 {0} 0 0 {0} host {0}\n", number); }

 private Q_SLOTS:
  void theFrontLaserIsReadUnlessAnotherIsAskedFor() {
    const auto loaded = test::loadText(kEveryLine);
    QCOMPARE(test::plainOf(loaded),
             "time_s,x_m,y_m,heading_deg,range_-90deg,range_0deg,range_90deg\n10,3,4,0,1,2,inf\n");
    QCOMPARE(loaded->log.rig().sensors[0].mount.position, (Point{0.25, 0}));
    CAIRN_CONTAINS(test::notesOf(loaded), "--stream sonar");
  }

  void theRearLaserLooksBack() {
    const RangeLog log = read(Stream::kRlaser);
    QCOMPARE(log.rangesM(0)[0], 4.0F);
    CAIRN_NEAR(log.rig().sensors[0].mount.heading_rad, kPi / 2, 1e-12);
    QCOMPARE(log.rig().sensors[0].mount.position.x_m, -0.5);
  }

  void aRobotLaserStatesItsAnglesReachAndMounting() {
    const RangeLog log = read(Stream::kRobotLaser);
    CAIRN_NEAR(log.rig().sensors[0].mount.heading_rad, kPi / 2 - 1, 1e-9);
    QCOMPARE(log.rig().sensors[0].mount.position, (Point{0, 0.5}));
    QVERIFY(std::isnan(log.rangesM(0)[1]) && log.rangesM(0)[2] == 2.5F);
    QCOMPARE(log.pose(0), (Pose{{5, 6}, 0}));
    QCOMPARE(log.timesS()[0], 12.0);
  }

  void rawLasersAndSonarsTakeTheLatestOdometry() {
    for (const Stream stream : {Stream::kRawLaser, Stream::kSonar}) QCOMPARE(read(stream).pose(0), (Pose{{1, 2}, 0}));
    QCOMPARE(read(Stream::kRawLaser).rig().sensors[2].mount, (Pose{{0.25, 0}, 0.5}));
    QCOMPARE(read(Stream::kSonar).rig().sensors[1].mount, (Pose{{0, -0.1}, -1.5}));
    QCOMPARE(read(Stream::kSonar).rangesM(0)[1], 2.25F);
  }

  void correctedPosesAreTrueOnesOrElseTheLasers() {
    const LogOptions corrected{.poses = LogOptions::Poses::kCorrected};
    QCOMPARE(orThrow(test::loadText(kEveryLine, corrected)).log.pose(0).position, (Point{7, 8}));
    const std::string with_truth = std::string("TRUEPOS 20 30 1 3 4 0 9 host 0\n") + kEveryLine;
    QCOMPARE(orThrow(test::loadText(with_truth, corrected)).log.pose(0), (Pose{{20, 30}, 1}));
    QCOMPARE(orThrow(test::loadText(with_truth)).log.pose(0), (Pose{{3, 4}, 0}));
  }

  void theFieldOfViewIsAParameterInDegreesOrRadians() {
    for (const char* view : {"100", "1.74532925199"}) {
      const auto loaded = test::loadText(fmt::format("PARAM laser_front_laser_fov {}\n{}", view, kEveryLine));
      CAIRN_NEAR(degrees(orThrow(loaded).log.rig().sensors[2].mount.heading_rad), 50, 1e-6);
    }
  }

  void theNoEchoValueIsFound() {
    QCOMPARE(survey(orThrow(test::loadText(scan(0) + scan(1) + scan(2))).log).no_echo_m, 81.83F);
  }

  void anUndeclaredNoEchoValueIsNoRange() {
    const auto log_with_farthest = [](bool wandering) {
      std::string text;
      for (int record = 0; record < 60; ++record) {
        text += "FLASER 180";
        for (int beam = 0; beam < 180; ++beam) text += beam / 3 == (wandering ? record : 0) ? " 50.00" : " 3.5";
        text += fmt::format(" 0 0 0 {0} 0 0 {0} host {0}\n", record);
      }
      return orThrow(test::loadText(text)).log;
    };
    const RangeLog log = log_with_farthest(true);
    QVERIFY(std::isnan(log.rangesM(59)[179]));
    QCOMPARE(log.rangesM(59)[0], 3.5F);
    QCOMPARE(survey(log).no_echo_m, 50.0F);
    QCOMPARE(log.lengthM(), 59.0);
    QCOMPARE(log.timesS().back(), 59.0);
    // The same beams each time see a real corner.
    QCOMPARE(log_with_farthest(false).rangesM(59)[0], 50.0F);
  }

  void aDamagedLineIsNamed() {
    const auto failure = [](const std::string& line) {
      return test::failureOf(test::loadText(scan(0) + line + scan(2)));
    };
    CAIRN_CONTAINS(failure("FLASER 2 1 x 0 0 0 1 0 0 1 host 1\n"), "line 2: word 4: 'x' is not a number");
    CAIRN_CONTAINS(failure("FLASER 2 1 2 0 0\n"), "line 2: the line ends too early");
    CAIRN_CONTAINS(failure("FLASER 3 1 2 3 0 0 0 1 0 0 1 host 1\n"), "line 2: has 3 readings");
    CAIRN_CONTAINS(failure("FLASER 2 1 0 0 0 1 0 0 1 host 1\n"), "line 2: has 2 words after its pose");
    CAIRN_CONTAINS(failure("FLASER 2000000000 1\n"), "line 2: word 2: 2000000000 is not a count");
    CAIRN_CONTAINS(failure("0.5 0 0 1 host 1\n"), "line 2: begins with a number");
  }

  void aLogCutShortLoadsUpToTheCut() {
    const auto loaded = test::loadText(scan(0) + scan(1) + scan(2).substr(0, 18));
    CAIRN_CONTAINS(test::notesOf(loaded), "cut short in line 3; the 2 records");
  }

  void missingLinesAreNamed() {
    CAIRN_CONTAINS(test::failureOf(test::loadText(scan(0), {.stream = Stream::kSonar})), "no SONAR lines");
    CAIRN_CONTAINS(test::failureOf(test::loadText("RAWLASER1 0 0 1 1 8 0 0 1 3 0 1 host 1\n")), "no odometry");
  }
};

const test::Registration<CarmenTest> kCarmenTest;

}  // namespace cairn

#include "carmen_test.moc"
