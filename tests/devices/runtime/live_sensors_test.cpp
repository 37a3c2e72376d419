#include "core/formats/log/log_file.h"
#include "devices/runtime/live_robot.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class LiveSensorsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRobotAndItsRecordingDescribeTheSameSensors() {
    const test::Scratch scratch;
    const Path mirror =
        scratch.write("mirror.json", R"({"format":"cairn-omni-mirror","version":1,"mirror":{"forward":25}})");
    LiveRobot robot(TwinOptions{RobotKind::kKoala});
    robot.connectCamera({.camera = "simulator", .width_px = 64, .height_px = 48, .mirror = mirror});
    const auto is_described = [&] {
      return robot.sensors().cameras.omni && robot.sensors().cameras.heads && !robot.state().log.empty();
    };
    QVERIFY(QTest::qWaitFor(is_described, 30'000));
    QVERIFY(robot.startRecording(scratch.path("run"), true));
    QVERIFY(QTest::qWaitFor([&] { return isPresent(scratch.path("run/frames.csv")); }, 30'000));
    QVERIFY(robot.stopRecording());

    const SensorSuite live = robot.sensors();
    const SensorSuite kept = orThrow(loadSensors(scratch.path("run/ranges.rig.json")));
    QVERIFY(live.cameras.omni->image_size == cv::Size(64, 48) && live.cameras.omni->mirror->forward_deg == 25);
    QVERIFY(kept.cameras.omni == live.cameras.omni && kept.ranges.sensors.size() == live.ranges.sensors.size());
    CAIRN_NEAR(kept.cameras.heads.value().max_pan_rad, live.cameras.heads->max_pan_rad, 1e-9);
    QVERIFY(orThrow(loadLog(scratch.path("run"))).log.rig().sensors.size() == 16 &&
            !isPresent(scratch.path("run/frames.rig.json")));
  }
};

const test::Registration<LiveSensorsTest> kLiveSensorsTest;

}  // namespace cairn::devices

#include "live_sensors_test.moc"
