#include "core/formats/route/drive_files.h"

#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

/// A recording of 3 m, with a panorama at every tenth record.
Rover recordInto(const test::Scratch& scratch, const omni::Camera& lens = {{240, 40}}) {
  const Site site = Site::wing(10, 1);
  Rover rover(site, {}, site.poseAt(0), 1);
  rover.driveByHand(0, 3);
  const RangeLog& log = rover.drive().log;
  orThrow(saveLog(log, scratch.path("ranges.csv")));
  const omni::SimulatedCamera camera(lens, 0.8);
  std::string frames = "file,x_m,y_m,heading_deg,time_s,right_file,skew_s,left_pan_deg\n";
  for (size_t i = 0; i < log.size(); i += 10) {
    orThrow(savePicture(camera.shoot(site.scene, rover.truths()[i]), scratch.path(fmt::format("{}.png", i))));
    const Pose pose = log.pose(i);
    frames += fmt::format("{}.png,{},{},{},{},,,\n", i, pose.position.x_m, pose.position.y_m, degrees(pose.heading_rad),
                          log.timesS()[i] + 0.01);
  }
  scratch.write("frames.csv", frames);
  scratch.write("marks.csv", "name,record,time_s\n\"Door, left\",40,4\n");
  return rover;
}

}  // namespace

class DriveFilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRecordingBringsItsPicturesAndMarks() {
    const test::Scratch scratch;
    const Rover rover = recordInto(scratch);
    for (const Path& path : {scratch.path(), scratch.path("ranges.csv")}) {
      const LoadedDrive loaded = orThrow(loadDrive({path}));
      QCOMPARE(loaded.drive.views.size(), (rover.truths().size() + 9) / 10);
      QVERIFY(!loaded.drive.views.at(30).skyline.empty());
      const Route route = orThrow(teach(loaded.drive, {}, loaded.marks));
      CAIRN_NEAR(orThrow(route.markNamed("Door, left")).route_m, rover.drive().log.travelM()[40], 1e-5);
    }
  }

  void aRecordingsMirrorReachesTheRouteAndServesLaterDrives() {
    const auto turned = [](cv::Size size) {
      omni::Camera camera = omni::SimulatedCamera::withMirror(omni::MirrorShape::kHyperbolic, size);
      camera.mirror->forward_deg = 25;
      return camera;
    };
    const test::Scratch described;
    recordInto(described, turned({160, 120}));
    const Path file = sensorsFileIn(described.path(), true);
    orThrow(saveSensors({orThrow(loadLayout(file)), {.omni = turned({160, 120})}}, file));
    const Route route = orThrow(teach(orThrow(loadDrive({described.path()})).drive));
    QVERIFY(route.cameras.omni == turned({160, 120}));

    const test::Scratch plain;
    recordInto(plain, turned({240, 180}));
    const omni::Mirror used =
        orThrow(loadDrive({.log = plain.path(), .taught = route.cameras})).drive.cameras.omni->mirror.value();
    QCOMPARE(used.forward_deg, 25.0);
    CAIRN_NEAR(used.outer_px, turned({240, 180}).mirror->outer_px, 1e-9);
  }

  void picturesWithOdometryAreADriveOfTheirOwn() {
    const test::Scratch scratch;
    recordInto(scratch);
    const Drive drive = orThrow(loadDrive({scratch.path("frames.csv")})).drive;
    QVERIFY(drive.log.rig().sensors.empty());
    const Journey journey = orThrow(follow(std::make_shared<const Route>(orThrow(teach(drive))), drive));
    QVERIFY(journey.fixes[5].isLocated());
    QCOMPARE(journey.fixes[5].place.taught_record, 5U);
  }

  void picturesThatWereAskedForMustBeUsable() {
    const test::Scratch scratch;
    recordInto(scratch);
    const auto failure_with = [&](std::string_view table) {
      return test::failureOf(loadDrive({.log = scratch.path(), .pictures = {scratch.write("own.csv", table)}}));
    };
    CAIRN_CONTAINS(failure_with("file,record\n0.png,0\ngone.png,20\n"), "gone.png");
    CAIRN_CONTAINS(failure_with("file,record\n0.png,9000\n"), "no record 9000");
    CAIRN_CONTAINS(failure_with("file,x_m\n0.png,0\n"), "needs a `record`");
    CAIRN_CONTAINS(failure_with("file,right_file,record\n0.png,10.png,0\n"), "calibration");
  }

  void aRecordingsOwnPicturesMayBeLeftOut() {
    const test::Scratch scratch;
    recordInto(scratch);
    scratch.write("20.png", "no picture");
    const LoadedDrive loaded = orThrow(loadDrive({scratch.path()}));
    QVERIFY(loaded.drive.views.empty());
    CAIRN_CONTAINS(QString::fromStdString(loaded.notes.back()), "20.png");
  }
};

const test::Registration<DriveFilesTest> kDriveFilesTest;

}  // namespace cairn::route

#include "drive_files_test.moc"
