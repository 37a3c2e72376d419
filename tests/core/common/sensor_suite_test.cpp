#include "core/common/sensor_suite.h"

#include "tests/support/testing.h"

namespace cairn {

class SensorSuiteTest : public QObject {
  Q_OBJECT

  static Cameras everyCamera() {
    const omni::Mirror mirror{.centre_x_px = 320.5, .centre_y_px = 241, .outer_px = 230, .forward_deg = 25};
    return {
        .omni = omni::Camera{{640, 480}, mirror},
        .stereo =
            stereo::StereoRig{.size = {320, 240}, .focal_px = 300, .focal_y_px = 300, .baseline = 0.12, .unit_m = 1},
        .ahead = ForwardCamera{{1280, 720}, radians(70)},
        .heads = GazeLimits()};
  }

 private Q_SLOTS:
  void oneFileHoldsRangesAndCameras() {
    const test::Scratch scratch;
    const SensorSuite sensors{orThrow(loadLayout("pioneer")), everyCamera()};
    orThrow(saveSensors(sensors, scratch.path("robot.json")));
    QVERIFY(orThrow(loadSensors(scratch.path("robot.json"))) == sensors);
    QVERIFY(orThrow(loadLayout(scratch.path("robot.json"))) == sensors.ranges);
  }

  void camerasAloneDescribeARecordingButNoRanges() {
    const test::Scratch scratch;
    QVERIFY(orThrow(camerasOfRecording(scratch.path())).empty());
    const Path file = sensorsFileIn(scratch.path(), false);
    orThrow(saveSensors({.cameras = everyCamera()}, file));
    QVERIFY(orThrow(camerasOfRecording(scratch.path())) == everyCamera());
    CAIRN_CONTAINS(test::failureOf(loadLayout(file)), "no range sensors");
  }

  void aLayoutWithoutCamerasHasNone() {
    const test::Scratch scratch;
    const Path file = scratch.write("old.json", R"({"format":"cairn-rig","version":1,"sensors":[{"bearing_deg":90}]})");
    const SensorSuite sensors = orThrow(loadSensors(file));
    QVERIFY(sensors.cameras.empty() && sensors.ranges.sensors.size() == 1);
  }

  void aBadCameraIsRefusedWithItsPlace() {
    const test::Scratch scratch;
    const Path file = scratch.write("bad.json", R"({"format":"cairn-rig","version":1,
        "cameras":{"omni":{"width_px":640,"height_px":480,"mirror":{"forward":"left"}}}})");
    CAIRN_CONTAINS(test::failureOf(loadSensors(file)), "bad.json: cameras.omni.mirror");
  }
};

const test::Registration<SensorSuiteTest> kSensorSuiteTest;

}  // namespace cairn

#include "sensor_suite_test.moc"
