#include <QBuffer>
#include <QImage>

#include "core/common/sensor_suite.h"
#include "core/formats/log/log_file.h"
#include "tests/devices/wire.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class RecordCommandTest : public QObject {
  Q_OBJECT

  static test::Outcome record(const std::string& sensor, const std::string& port, const Path& out,
                              std::vector<std::string> more) {
    more.insert(more.begin(), {"record", "--sensor", sensor, "--port", port, "--out", out.string()});
    return test::runProgram("cairn-cli", more);
  }

  class PlotterBoard final : public Emulator {
   public:
    void receive(Client /*client*/, std::string_view /*bytes*/) override { was_written_to = true; }
    void advanceTo(double /*time_s*/) override { send(0, "L:80 F:250 R:95\r\n"); }

    std::atomic<bool> was_written_to = false;
  };

 private Q_SLOTS:
  void aLidarIsRecordedAlone() {
    for (const std::string name : {"rplidar", "ld06"}) {
      const test::Scratch scratch;
      Twin twin({std::ranges::find(allDevices(), name, &RobotTraits::name)->kind});
      const test::Outcome outcome = record(name, twin.serve(), scratch.path(), {"--seconds", "1.5"});
      QVERIFY2(outcome.exit_code == 0, outcome.err.c_str());
      const RangeLog log = orThrow(loadLog(scratch.path())).log;
      QVERIFY(log.rig().isLaser() && log.rig().simulated && log.hasPoses() && log.size() >= 3);
    }
  }

  void aBoardThatPrintsIsRecordedAndSentNothing() {
    const test::Scratch scratch;
    PlotterBoard board;
    const EmulatorServer server(board, Transport::kPseudoTerminal);
    const test::Outcome outcome =
        record("text", server.port(), scratch.path(),
               {"--seconds", "0.3", "--columns", "range_90deg_cm,range_0deg_cm,range_-90deg_cm"});
    QVERIFY2(outcome.exit_code == 0 && !board.was_written_to, outcome.err.c_str());
    CAIRN_CONTAINS(scratch.read("ranges.csv").c_str(), ",0.8,2.5,0.95\n");
  }

  void aCameraIsRecordedWithItsMirror() {
    const test::Scratch scratch;
    QImage image(64, 48, QImage::Format_RGB888);
    image.fill(Qt::gray);
    QBuffer jpeg;
    image.save(&jpeg, "JPEG");
    const Path video = scratch.write("walk.mjpeg", jpeg.data().repeated(4).toStdString());
    const Path mirror =
        scratch.write("mirror.json", R"({"format":"cairn-omni-mirror","version":1,"mirror":{"forward":25}})");
    const test::Outcome outcome = record("camera", video, scratch.path("out"), {"--seconds", "60", "--mirror", mirror});
    QVERIFY2(outcome.exit_code == 0, outcome.err.c_str());
    QCOMPARE(std::ranges::count(scratch.read("out/frames.csv"), '\n'), 5);
    const omni::Camera camera = orThrow(camerasOfRecording(scratch.path("out"))).omni.value();
    QVERIFY(camera.image_size == cv::Size(64, 48) && camera.mirror.value().forward_deg == 25);
  }

  void aBoardOnWiFiIsArmedOnceItHasAnswered() {
    const test::Scratch scratch;
    Twin twin({.robot = RobotKind::kText, .tcp = true});
    const std::string port = twin.serve();
    twin.server().setFaults({0.15});
    const test::Outcome outcome = test::runProgram("cairn-cli", {"drive", "--robot", "text", "--port", port, "--speed",
                                                                 "0.1", "--seconds", "0.5", "--out", scratch.path()});
    QVERIFY2(outcome.exit_code == 0 && twin.chassis().state().telemetry.odometry.position.x_m > 0.01,
             outcome.err.c_str());
  }

  void whatIsMissingIsNamed() {
    const test::Scratch scratch;
    for (const char* sensor : {"camera", "ld19"}) {
      const test::Outcome outcome = record(sensor, scratch.path("gone"), scratch.path(sensor), {"--seconds", "1"});
      QCOMPARE(outcome.exit_code, 1);
      CAIRN_CONTAINS(outcome.err.c_str(), "gone");
    }
    QCOMPARE(record("sonar", scratch.path("gone"), scratch.path(), {"--seconds", "1"}).exit_code, 2);
  }
};

const test::Registration<RecordCommandTest> kRecordCommandTest;

}  // namespace cairn::devices

#include "record_command_test.moc"
