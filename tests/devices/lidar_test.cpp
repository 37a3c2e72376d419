#include "core/common/statistics.h"
#include "core/common/text.h"
#include "devices/lidar/ldrobot.h"
#include "devices/lidar/rotor.h"
#include "devices/lidar/rplidar.h"
#include "devices/link/bytes.h"
#include "devices/robot/robot.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices::lidar {

class LidarTest : public QObject {
  Q_OBJECT

  static constexpr const char* kManualPacket =
      "542C6808AB7EE000E4DC00E2D900E5D500E3D300E4D000E9CD00E4CA00E2C700E9C500E5C200E5C000E5BE823A1A50";

  static RobotKind kindOf(const std::string& name) {
    return std::ranges::find(allDevices(), name, &RobotTraits::name)->kind;
  }
  static void addModels() {
    QTest::addColumn<RobotKind>("kind");
    for (const char* name : {"rplidar", "rplidar-a2", "ld19"}) QTest::newRow(name) << kindOf(name);
  }
  /// A room of 6 x 4 m about the origin, with a cupboard so that no two corners look alike.
  static std::shared_ptr<const sim::World> room() {
    sim::World world;
    const std::vector<Point> corners = {{-3, -2}, {3, -2}, {3, 1}, {2, 1}, {2, 2}, {-3, 2}, {-3, -2}};
    for (size_t i = 1; i < corners.size(); ++i) world.walls.push_back({corners[i - 1], corners[i]});
    return std::make_shared<const sim::World>(world);
  }

 private Q_SLOTS:
  void rplidarRequestsAndNodesAreTheMakers() {
    using rplidar::Request;
    QCOMPARE(rplidar::encode(Request::kStop), fromHex("A525"));
    QCOMPARE(rplidar::encode(Request::kMotor, wordOf(600)), fromHex("A5F00258020D"));
    QCOMPARE(rplidar::encode(Request::kMotor, wordOf(0)), fromHex("A5F002000057"));
    QCOMPARE(rplidar::descriptorOf(Request::kInfo), fromHex("A55A1400000004"));
    QCOMPARE(rplidar::descriptorOf(Request::kHealth), fromHex("A55A0300000006"));
    QCOMPARE(rplidar::descriptorOf(Request::kScan), fromHex("A55A0500004081"));
    const Sample echo = rplidar::decodeNode(fromHex("3E3F037504")).value();
    CAIRN_NEAR(degrees(echo.clockwise_rad), 6.484375, 1e-9);
    CAIRN_NEAR(echo.range_m, 0.28525, 1e-7);
    QCOMPARE(rplidar::encodeNode({radians(5.203125), 0.284F}, false), fromHex("3E9B027004"));
    QCOMPARE(rplidar::encodeNode({radians(0.5)}, true), fromHex("0141000000"));
    QVERIFY(isUnknown(rplidar::decodeNode(fromHex("0141000000")).value().range_m));
    QVERIFY(!rplidar::decodeNode(fromHex("3F9B027004")) && !rplidar::decodeNode(fromHex("3E9A027004")));
  }

  void anRplidarThatIsStillStreamingIsStartedAfresh() {
    const auto protocol = rplidar::makeProtocol();
    QCOMPARE(protocol->tick(0), fromHex("A525"));
    QVERIFY(protocol->receive(fromHex("3E9B027004 3E3F037504")).empty());
    QCOMPARE(protocol->tick(0.2), fromHex("A550"));
    protocol->receive(fromHex("3E9B02 A55A1400000004 28180104A8E29AF0C5E29DD2B6E39DF52B313116"));
    QCOMPARE(protocol->tick(0.21), fromHex("A552"));
    protocol->receive(fromHex("A55A0300000006 000000"));
    QCOMPARE(protocol->tick(0.22), fromHex("A5F00258020D"));
    QCOMPARE(protocol->tick(0.4), fromHex("A520"));
    QCOMPARE(protocol->farewell(), fromHex("A5F002000057 A525"));
  }

  void aBrokenRplidarIsResetOnceAndThenRefused() {
    const auto protocol = rplidar::makeProtocol();
    const auto report_fault = [&](double now_s) {
      protocol->tick(now_s);
      protocol->receive("RP LIDAR System." + fromHex("A55A1400000004 18") + std::string(19, 'x'));
      protocol->tick(now_s);
      protocol->receive(fromHex("A55A0300000006 020180"));
      return guarded([&] { return protocol->tick(now_s); });
    };
    protocol->tick(0);
    QCOMPARE(report_fault(0.2).value(), fromHex("A540"));
    CAIRN_CONTAINS(test::failureOf(report_fault(1.3)), "0x8001");
  }

  void aLostByteCostsAnRplidarAFewNodesAndInventsNone() {
    Random random(3);
    const auto range_at = [](double angle_rad) { return 2 + std::sin(angle_rad); };
    for (int trial = 0; trial < 2000; ++trial) {
      std::string bytes;
      for (int node = 0; node < 100; ++node) {
        const double angle_rad = radians(std::fmod(trial + node, 360));
        bytes += rplidar::encodeNode({angle_rad, static_cast<float>(range_at(angle_rad) + random.uniform(0, 0.01))},
                                     angle_rad == 0);
      }
      bytes.erase(100 + random.below(200), 1 + random.below(4));
      rplidar::NodeScanner scanner;
      std::vector<Sample> samples;
      for (const char byte : bytes) std::ranges::copy(scanner.take({&byte, 1}), std::back_inserter(samples));
      QVERIFY(samples.size() >= 100 - 8 - 12 && scanner.takeFaults() >= 1);
      for (const Sample& sample : samples) CAIRN_NEAR(sample.range_m, range_at(sample.clockwise_rad), 0.02);
    }
  }

  void ldPacketsAreTheMakers() {
    const std::string manual = fromHex(kManualPacket);
    QCOMPARE(ldrobot::probe(manual), 47U);
    const ldrobot::Packet packet = ldrobot::decode(manual);
    QVERIFY(packet.speed_deg_per_s == 2152 && packet.time_ms == 6714);
    CAIRN_NEAR(degrees(packet.samples.front().clockwise_rad), 324.27, 1e-9);
    CAIRN_NEAR(degrees(packet.samples.back().clockwise_rad), 334.70, 1e-9);
    QVERIFY(packet.samples.front().range_m == 0.224F && packet.samples.back().range_m == 0.192F);

    const std::string across_zero =
        fromHex("542C100E108BE803C8E803C8000000E803C8E803C8E803C8E803C8E803C8E803C8E803C8E803C8E803C8E0012F7552");
    const ldrobot::Packet wrapping = ldrobot::decode(across_zero);
    CAIRN_NEAR(wrapping.samples[5].clockwise_rad, 0, 1e-9);
    QVERIFY(isUnknown(wrapping.samples[2].range_m) && wrapping.samples[11].range_m == 1);
    QCOMPARE(ldrobot::encode(wrapping), across_zero);
  }

  void aBadByteCostsAnLdOnePacket() {
    for (size_t at = 0; at < 47; ++at) {
      std::string bytes = fromHex(kManualPacket) + fromHex(kManualPacket) + fromHex(kManualPacket);
      bytes[47 + at] ^= 0x10;
      const auto protocol = ldrobot::makeProtocol();
      QVERIFY(protocol->receive(bytes).size() == 24 && protocol->takeFaults() == 1);
    }
  }

  void anglesGrowClockwiseFromTheMounting() {
    const Sweep sweep{{{radians(90), 2}}, 0, 0.1};
    const auto bearing_deg = [&](const Mounting& mounting) {
      const std::vector<float> ranges_m = deskewed(sweep, mounting, {});
      const auto beam = std::ranges::find(ranges_m, 2.0F) - ranges_m.begin();
      return std::lround(degrees(rigOf("", 12, mounting).sensors.at(static_cast<size_t>(beam)).mount.heading_rad));
    };
    QCOMPARE(bearing_deg({}), -90);
    QCOMPARE(bearing_deg({.pose = {{0.1, 0}, radians(30)}}), -60);
    QCOMPARE(bearing_deg({.upside_down = true}), 90);
    QCOMPARE(std::ranges::count_if(deskewed(sweep, {.carrier = Body::round(2.1)}, {}), isUnknown), 360);
  }

  void theSmearOfASweepInMotionIsUndone() {
    constexpr Velocity kMotion{0.5, 1};
    Chassis chassis(sim::Vehicle(*room(), {}, {}));
    const Mounting mounting{{{0.1, 0.05}, radians(40)}};
    Rotor rotor(allModels().front(), chassis, mounting);
    SweepCutter cutter;
    chassis.command(kMotion);
    std::vector<Sweep> sweeps;
    std::vector<Sample> waiting;
    for (int tick = 0; tick <= 300; ++tick) {
      chassis.advanceTo(0.01 * tick);
      std::ranges::copy(rotor.measureUntil(0.01 * tick), std::back_inserter(waiting));
      // In bursts of more than a turn.
      if (tick % 30 == 0) sweeps = cutter.take(std::exchange(waiting, {}), 0.01 * tick);
    }
    const Sweep& sweep = sweeps.at(0);
    const Pose middle = movedOn(chassis.state().truth, kMotion, sweep.middle_s - 3);
    const auto usual_error_m = [&](const Pose& motion_per_s) {
      const std::vector<float> ranges_m = deskewed(sweep, mounting, motion_per_s);
      const Rig rig = rigOf("", 12, mounting);
      std::vector<double> errors_m;
      for (size_t i = 0; i < ranges_m.size(); ++i) {
        const Point echo = middle.toOuter(rig.sensors[i].mount).toOuter(Point{ranges_m[i], 0});
        if (ranges_m[i] > 0) errors_m.push_back(chassis.world().clearanceM(echo));
      }
      return quantile(errors_m, 0.9);
    };
    qInfo("90%% of echoes lie within %.3f m of a wall, and within %.3f m if left smeared", usual_error_m({{0.5, 0}, 1}),
          usual_error_m({}));
    QVERIFY(usual_error_m({{0.5, 0}, 1}) < 0.02 && usual_error_m({}) > 0.06);
  }

  void aCarriedLidarFindsItsMotionInItsScans_data() { addModels(); }
  void aCarriedLidarFindsItsMotionInItsScans() {
    QFETCH(RobotKind, kind);
    TestBench bench({.robot = kind, .made_world = room()});
    Random random(7);
    bench.spoil = [&](std::string bytes) {
      if (bytes.size() > 50 && random.chance(0.02)) bytes.erase(random.below(bytes.size()), 1);
      return std::vector{bytes};
    };
    QVERIFY(bench.connect());
    CAIRN_CONTAINS(test::failureOf(bench.session->arm()), "no wheels");
    std::map<long, Pose> truths;
    const double from_s = bench.state().log.timesS().back() + 0.5;
    for (int tick = 0; tick < 2000; ++tick, bench.tick())
      truths[std::lround(100 * (bench.now_s - bench.state().started_s))] = bench.twin.chassis().state().truth;
    const RangeLog& log = bench.state().log;
    const auto truth_at = [&](size_t record) { return truths.at(std::lround(100 * log.timesS()[record])); };
    const auto first = static_cast<size_t>(std::ranges::lower_bound(log.timesS(), from_s) - log.timesS().begin());
    const Pose error =
        truth_at(first).toInner(truth_at(log.size() - 1)).toInner(log.pose(first).toInner(log.pose(log.size() - 1)));
    qInfo("off by %.3f m and %.2f degrees after %.1f m", length(error.position), degrees(error.heading_rad),
          log.lengthM());
    QVERIFY(log.lengthM() > 5 && log.rig().isLaser() && bench.state().health.bad_packets > 0);
    QVERIFY(length(error.position) < 0.1 && std::abs(error.heading_rad) < radians(2));
  }

  void aLidarOnARobotGivesItsRangesAndIsBlindOnceUnplugged() {
    Twin twin({.robot = RobotKind::kText, .made_world = room(), .lidar = LidarKind{1}});
    const std::string port = twin.serve();
    Robot robot({.robot = RobotKind::kText, .lidar = LidarKind{1}, .lidar_port = twin.lidarServer().port()}, port);
    QVERIFY(robot.await([](const RobotState& state) { return state.log.size() > 2; }, kTestPatienceS));
    QCOMPARE(robot.state().log.rig().sensors[90].name, "range_-90deg");
    CAIRN_NEAR(robot.state().log.rangesM(1)[90], 2, 0.04);
    const auto drive_until = [&](Hold hold) {
      return eventually([&] {
        if (!robot.state().armed && !robot.arm()) return false;
        robot.drive({0.03, 0.02}, Source::kAutomatic);
        const Decision verdict = robot.state().verdict;
        return verdict.hold == hold && verdict.velocity.isZero() == (hold != Hold::kNone);
      });
    };
    QVERIFY(drive_until(Hold::kNone));
    twin.lidarServer().setPlugged(false);
    QVERIFY(drive_until(Hold::kUnseen));
    QVERIFY(eventually([&] { return joined(robot.takeNotices()).find("the lidar is blind") != std::string::npos; }));
    twin.lidarServer().setPlugged(true);
    QVERIFY(drive_until(Hold::kNone));
  }
};

const test::Registration<LidarTest> kLidarTest;

}  // namespace cairn::devices::lidar

#include "lidar_test.moc"
