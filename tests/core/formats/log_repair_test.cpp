#include <fmt/format.h>

#include "core/common/log_survey.h"
#include "core/common/random.h"
#include "tests/core/formats/log_text.h"
#include "tests/core/formats/room.h"

namespace cairn {

class LogRepairTest : public QObject {
  Q_OBJECT

  using Odometry = std::function<std::optional<Pose>(double time_s, const Pose& truth)>;

  /// The swerve at 10 Hz, seen by so many beams.
  static std::string drive(int beams, const Odometry& odometry) {
    std::string text = "time_s,x_m,y_m,heading_deg";
    for (int beam = 0; beam < beams; ++beam) text += "," + nameForBearing(-kPi + 2 * kPi * beam / beams);
    for (int record = 0; record <= 100; ++record) {
      const double time_s = record / 10.0;
      const Pose truth = test::swerveAt(time_s);
      const auto pose = odometry(time_s, truth);
      text += fmt::format(
          "\n{},{},{:.3f}", time_s,
          pose ? fmt::format("{},{},{}", pose->position.x_m, pose->position.y_m, degrees(pose->heading_rad)) : ",,",
          fmt::join(test::scanInRoom(truth, beams), ","));
    }
    return text + "\n";
  }

  static Odometry silentBetween(double from_s, double to_s) {
    return [=](double time_s, const Pose& truth) {
      return time_s > from_s && time_s < to_s ? std::nullopt : std::optional(truth);
    };
  }

  static double worstErrorM(const RangeLog& log) {
    double worst_m = 0;
    for (size_t record = 0; record < log.size(); ++record) {
      worst_m = std::max(worst_m, length(log.pose(record).position - test::swerveAt(log.timesS()[record]).position));
    }
    return worst_m;
  }

 private Q_SLOTS:
  void aLaserNeedsNoOdometry() {
    for (const Odometry& odometry : {silentBetween(-1, 11), Odometry([](double, const Pose&) { return Pose(); })}) {
      const auto loaded = test::loadText(drive(180, odometry));
      CAIRN_CONTAINS(test::notesOf(loaded), "the poses come from matching the scans");
      QVERIFY(worstErrorM(loaded->log) < 0.05);
    }
    CAIRN_CONTAINS(test::failureOf(test::loadText(drive(8, silentBetween(-1, 11)))), "the log has no odometry");
  }

  void scansBridgeAGapInTheOdometry() {
    for (const auto& [from_s, to_s] : {std::pair(1.0, 9.0), {2.5, 7.5}, {-1.0, 4.0}, {6.0, 11.0}}) {
      const auto loaded = test::loadText(drive(180, silentBetween(from_s, to_s)));
      CAIRN_CONTAINS(test::notesOf(loaded), "they are placed by matching their scans");
      QVERIFY(worstErrorM(loaded->log) < 0.05);
    }
  }

  void sonarsAreNotPlacedOnAWayThatNobodyKnows() {
    const auto bent = test::loadText(drive(8, silentBetween(2.5, 7.5)));
    CAIRN_CONTAINS(test::notesOf(bent),
                   "49 records lack odometry, the first being record 26; their places are unknown");
    QVERIFY(isUnknown(bent->log.rangesM(50)[0]) && bent->log.rangesM(75)[0] > 0);
    const auto straight = test::loadText(drive(8, silentBetween(1.5, 3.5)));
    CAIRN_CONTAINS(test::notesOf(straight), "placed between their neighbours");
    QVERIFY(worstErrorM(straight->log) < 0.02 && straight->log.rangesM(25)[0] > 0);
  }

  void odometryThatComesBackAtZeroIsNotDrivenBackTo() {
    const RangeLog log =
        orThrow(test::loadText(drive(180, [](double time_s, const Pose& truth) {
          return time_s < 3 ? truth : time_s < 5 ? std::optional<Pose>() : test::swerveAt(5).toInner(truth);
        }))).log;
    QCOMPARE(log.motions()[50], Motion::kJump);
    CAIRN_NEAR(log.lengthM(), 5.1, 0.1);
  }

  void aClockwiseHeadingIsConvertedAndASidewaysDriveIsNot() {
    for (const double zero_rad : {0.0, kPi / 2, 2.0}) {
      const auto loaded = test::loadText(drive(4, [&](double, const Pose& truth) {
        return Pose{truth.position, zero_rad - truth.heading_rad};
      }));
      CAIRN_CONTAINS(test::notesOf(loaded), "the heading runs clockwise");
      CAIRN_NEAR(loaded->log.pose(25).heading_rad, test::swerveAt(2.5).heading_rad, 0.01);
    }
    for (const double follows : {0.0, 1.0}) {
      const auto sideways = test::loadText(drive(4, [&](double, const Pose& truth) {
        return Pose{truth.position, kPi / 2 + follows * truth.heading_rad};
      }));
      QCOMPARE(test::notesOf(sideways), "");
      CAIRN_CONTAINS(QString::fromStdString(joined(survey(sideways->log).suspicions)),
                     "does not point along the travel");
    }
  }

  void aSonarsCodeForNoEchoIsNoWall() {
    const auto corridor = [](double noise_m, double far_m) {
      Random random(1);
      std::string text = "distance_m,range_-90deg,range_90deg\n";
      for (int record = 0; record < 300; ++record) {
        const double left_m = record % 100 < 20 ? far_m + random.normal(noise_m) : 1 + record / 1000.0;
        text += fmt::format("{},{:.2f},{:.2f}\n", record / 20.0, 0.8 + random.normal(0.01), left_m);
      }
      return orThrow(test::loadText(text));
    };
    const LoadedLog coded = corridor(0, 2.55);
    QVERIFY(isNoEcho(coded.log.rangesM(5)[1]) && coded.log.rangesM(50)[1] == 1.05F);
    CAIRN_CONTAINS(test::notesOf(coded), "2.55 m, is too common to be real");
    const LoadedLog wall = corridor(0.005, 2.55);
    QVERIFY(wall.notes.empty() && wall.log.rangesM(5)[1] > 2.5);
  }

  void aLasersMountingCanBeStated() {
    const std::string text = "distance_m,range_0deg,range_30deg\n0,1,2\n";
    const Rig rig = orThrow(test::loadText(text, {.laser_mount = "0.2, 0, 90, upside-down"})).log.rig();
    QCOMPARE(rig.sensors[1].name, "range_60deg");
    QCOMPARE(rig.sensors[1].mount.position, (Point{0.2, 0}));
    CAIRN_CONTAINS(test::failureOf(test::loadText(text, {.laser_mount = "0.2,0"})), "as in 0.2,0,180");
  }

  void aPartOfALogCanBeLoaded() {
    const std::string text = drive(4, silentBetween(0, 0));
    const RangeLog part = orThrow(test::loadText(text, {.records = "20:30"})).log;
    QVERIFY(part.size() == 10 && part.firstRecord() == 20 && part.timesS()[0] == 2);
    for (const char* wrong : {"20", "30:20", "1.5:", ":102", "a:b"}) {
      CAIRN_CONTAINS(test::failureOf(test::loadText(text, {.records = wrong})), "the records");
    }
  }
};

const test::Registration<LogRepairTest> kLogRepairTest;

}  // namespace cairn

#include "log_repair_test.moc"
