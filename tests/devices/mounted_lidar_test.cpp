#include "core/common/text.h"
#include "devices/lidar/lidar.h"
#include "devices/text/text_codec.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices::lidar {

/// A lidar on a robot, on a made-up clock.
class MountedLidarTest : public QObject {
  Q_OBJECT

  struct Cable final : Link {
    void open(Listener& opener) override {
      listener = &opener;
      opener.onOpened();
    }
    void close() override { listener = nullptr; }
    void send(std::string_view bytes) override { lidar->receive(0, bytes); }
    [[nodiscard]] bool isClear() const override { return true; }
    [[nodiscard]] Nature nature() const override { return {}; }

    std::unique_ptr<Emulator> lidar;
    Listener* listener = nullptr;
    bool is_plugged = true;
  };

  /// An A1, mounted off the centre and backwards.
  struct Equipped {
    static RobotSettings settings() {
      return {.lidar = LidarKind{1}, .lidar_x_m = 0.08, .lidar_y_m = -0.04, .lidar_heading_deg = 170};
    }

    explicit Equipped(RobotKind robot) : bench({robot}, settings(), std::unique_ptr<Link>(cable)) {
      seeFrom(bench.twin.chassis());
      bench.before_tick = [this] {
        cable->lidar->advanceTo(bench.now_s);
        for (const Emulator::Output& output : cable->lidar->takeOutput()) {
          if (cable->listener != nullptr && cable->is_plugged) cable->listener->onReceived(output.bytes);
        }
      };
    }
    void seeFrom(const Chassis& chassis) const {
      const Model& model = modelOf(settings().lidar);
      cable->lidar = model.make_emulator(model, chassis, mountingOf(settings(), {}));
    }
    /// Arms again whenever the guard allows it.
    void insist(double duration_s) {
      for (const double end_s = bench.now_s + duration_s; bench.now_s < end_s;
           bench.drive({9, 0}, Source::kAutomatic, 0.1))
        static_cast<void>(bench.state().armed || bench.session->arm());
    }
    double drivenM() { return bench.twin.chassis().state().telemetry.odometry.position.x_m; }

    Cable* cable = new Cable;
    TestBench bench;
  };

 private Q_SLOTS:
  void echoesLieOnTheWallsWhileTheRobotTurns_data() {
    QTest::addColumn<RobotKind>("robot");
    for (const RobotKind robot : {RobotKind::kPioneer, RobotKind::kKoala, RobotKind::kRos, RobotKind::kText})
      QTest::newRow(traitsOf(robot).name.c_str()) << robot;
  }
  void echoesLieOnTheWallsWhileTheRobotTurns() {
    QFETCH(RobotKind, robot);
    Equipped it(robot);
    const Pose start = it.bench.twin.chassis().state().truth;
    QVERIFY(it.bench.connectAndArm());
    it.bench.drive({0.1, 0.5}, Source::kHand, 2);
    const RangeLog& log = it.bench.state().log;
    int near = 0;
    int on_walls = 0;
    for (size_t i = 0; i < log.rig().sensors.size(); ++i) {
      const float range_m = log.rangesM(log.size() - 1)[i];
      if (!(range_m < 2)) continue;
      const Pose beam = start.toOuter(log.pose(log.size() - 1)).toOuter(log.rig().sensors[i].mount);
      ++near;
      if (it.bench.twin.chassis().world().clearanceM(beam.toOuter(Point{range_m, 0})) < 0.05) ++on_walls;
    }
    QVERIFY2(near > 100 && on_walls > 0.9 * near, fmt::format("{} of {}", on_walls, near).c_str());
  }

  void noDelayOfTheRobotsLinkLeadsToContact() {
    for (const RobotKind robot : {RobotKind::kPioneer, RobotKind::kText}) {
      for (const double round_trip_s : {0.0, 0.3, 0.8, 3.0}) {
        Equipped it(robot);
        it.bench.twin.faceWall(1);
        QVERIFY(it.bench.connectAndArm());
        it.insist(1.5);
        it.bench.faults = {round_trip_s, 0.1};
        it.insist(8);
        QVERIFY(!it.bench.has_touched && it.drivenM() > (round_trip_s < 0.5 ? 0.7 : 0.2));
      }
    }
  }

  void theSonarsStopItAtGlass() {
    Equipped it(RobotKind::kPioneer);
    // What the lidar sees: the same corridor, with the way ahead open.
    Twin behind_glass({RobotKind::kPioneer});
    it.seeFrom(behind_glass.chassis());
    it.bench.twin.faceWall(1);
    QVERIFY(it.bench.connectAndArm());
    it.insist(10);
    QVERIFY(!it.bench.has_touched && it.drivenM() > 0.5 && it.bench.state().verdict.hold == Hold::kObstacle);
  }

  void anUnpluggedLidarHoldsTheRobotUntilItIsBack() {
    Equipped it(RobotKind::kText);
    QVERIFY(it.bench.connectAndArm());
    it.insist(1);
    it.cable->is_plugged = false;
    it.insist(1.1);
    QVERIFY(it.bench.state().verdict.hold == Hold::kUnseen && !it.bench.twin.isToldToMove());
    it.insist(10);
    QCOMPARE(QString::fromStdString(joined(it.bench.session->takeNotices())).count("the lidar is blind"), 1);
    it.cable->is_plugged = true;
    it.insist(4);
    QVERIFY(it.bench.twin.isToldToMove());
  }

  void aCartWithoutEncodersGetsItsOdometryFromTheScans() {
    Equipped it(RobotKind::kText);
    it.bench.spoil = [](const std::string& line) {
      if (line.find("ack") != std::string::npos) return std::vector<std::string>{"time_ms,ack\n"};
      const std::vector<std::string> cells = text::cellsOf(line);
      return std::vector{cells.front() + ',' + cells.back() + '\n'};
    };
    it.bench.twin.faceWall(1.2);
    const Pose start = it.bench.twin.chassis().state().truth;
    QVERIFY(it.bench.connectAndArm());
    it.insist(12);
    QVERIFY(!it.bench.has_touched && it.drivenM() > 0.8 && it.bench.state().armed && !it.bench.state().may_be_moving);
    const Pose truth = start.toInner(it.bench.twin.chassis().state().truth);
    CAIRN_NEAR(length(it.bench.state().telemetry->odometry.position - truth.position), 0, 0.05);
  }
};

const test::Registration<MountedLidarTest> kMountedLidarTest;

}  // namespace cairn::devices::lidar

#include "mounted_lidar_test.moc"
