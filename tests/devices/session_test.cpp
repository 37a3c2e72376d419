#include <malloc.h>

#include "core/common/text.h"
#include "devices/nomad/nomad_codec.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// Every robot, through its driver and emulator, on a made-up clock.
class SessionTest : public QObject {
  Q_OBJECT

  static constexpr Velocity kAhead{0.1, 0};

  static void addRobots() {
    QTest::addColumn<RobotKind>("robot");
    for (const RobotTraits& traits : allRobots()) QTest::newRow(traits.name.c_str()) << traits.kind;
  }
  static bool startMoving(TestBench& bench) {
    if (!bench.connectAndArm()) return false;
    bench.drive(kAhead, Source::kHand, 0.5);
    bench.twin.forget();
    return bench.twin.isToldToMove();
  }
  static QString noticesOf(TestBench& bench) {
    return QString::fromStdString(joined(bench.session->takeNotices(), "|"));
  }

 private Q_SLOTS:
  void odometryFollowsTheRobotAtItsLimit_data() { addRobots(); }
  void odometryFollowsTheRobotAtItsLimit() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(bench.connect());
    bench.drive(kAhead, Source::kHand, 0.5);
    QVERIFY(!bench.twin.isToldToMove() && bench.session->arm());
    bench.drive({9, 0}, Source::kHand, 2);
    const double limit_m_per_s = traitsOf(robot).limit.forward_m_per_s;
    const double speed_m_per_s = bench.twin.chassis().state().commanded.forward_m_per_s;
    QVERIFY(limit_m_per_s <= 0.3 && speed_m_per_s <= limit_m_per_s + 1e-9 && speed_m_per_s > 0.95 * limit_m_per_s);
    bench.drive({0.08, 0.3}, Source::kHand, 1);
    bench.drive({}, Source::kHand, 1);
    const Pose own = bench.twin.chassis().state().telemetry.odometry;
    const Pose logged = bench.state().log.pose(bench.state().log.size() - 1);
    QVERIFY(own.heading_rad > 0.2);
    CAIRN_NEAR(length(logged.position - own.position), 0, 0.004);
    CAIRN_NEAR(logged.heading_rad, own.heading_rad, 0.005);
    QCOMPARE(bench.state().health.bad_packets, 0);
    QVERIFY(!bench.state().may_be_moving && bench.state().health.rate_hz > 8);
  }

  void aCommandExpires_data() { addRobots(); }
  void aCommandExpires() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(startMoving(bench));
    bench.session->submit({kAhead, Source::kHand, bench.now_s});
    QVERIFY(bench.runUntil([&] { return bench.twin.wasStopped(); }) <= 0.3);
    bench.run(2);
    QVERIFY(!bench.state().armed);
  }

  void silenceStopsWithinHalfASecond_data() { addRobots(); }
  void silenceStopsWithinHalfASecond() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(startMoving(bench));
    bench.twin.mute = true;
    bench.drive(kAhead, Source::kHand, 0.55);
    QVERIFY(bench.twin.wasStopped() && !bench.state().armed);
    bench.run(1);
    bench.twin.mute = false;
    QVERIFY(bench.runUntil([&] { return !bench.state().may_be_moving; }) < 1);
  }

  void aChokedLinkStopsAndDisarms() {
    for (const RobotKind robot : {RobotKind::kPioneer, RobotKind::kRos}) {
      TestBench bench({robot});
      QVERIFY(startMoving(bench));
      bench.choked = true;
      bench.drive(kAhead, Source::kHand, 0.55);
      QVERIFY(bench.twin.wasStopped() && !bench.state().armed);
    }
  }

  void aLostStopIsRepeated_data() { addRobots(); }
  void aLostStopIsRepeated() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(startMoving(bench));
    bench.session->disarm();
    bench.to_robot.clear();
    QVERIFY(bench.runUntil([&] { return !bench.twin.isToldToMove(); }) <= 0.35);
  }

  void aLostLinkIsReportedOnceAndComesBackDisarmed_data() { addRobots(); }
  void aLostLinkIsReportedOnceAndComesBackDisarmed() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    QVERIFY(startMoving(bench));
    const RangeLog before = bench.state().log;
    bench.unplug();
    bench.drive(kAhead, Source::kHand, 3);
    QVERIFY(!bench.twin.isToldToMove() && bench.state().may_be_moving);
    const QString notices = noticesOf(bench);
    QCOMPARE(notices.count("link is lost"), 1);
    QCOMPARE(notices.contains("MAY STILL BE MOVING"), !bench.state().identity.has_watchdog);
    bench.plugged = true;
    bench.drive(kAhead, Source::kHand, 4);
    QVERIFY(bench.twin.wasStopped() && bench.state().phase == Phase::kConnected && !bench.state().armed);
    QVERIFY(traitsOf(robot).speaks_ros || bench.twin.heard().starts_with(stopBytesOf(robot)));
    QVERIFY(bench.state().log.isSameRun(before) && bench.state().log.size() > before.size());
    QVERIFY(!bench.state().may_be_moving && bench.session->arm());
  }

  void odometryRunsOnAcrossALostLinkAndARestart_data() { addRobots(); }
  void odometryRunsOnAcrossALostLinkAndARestart() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    const auto reckoned_m = [&] { return bench.state().telemetry->odometry.position.x_m; };
    const auto come_back = [&] {
      bench.run(1.5);
      bench.plugged = true;
      bench.run(6);
      return bench.state().phase == Phase::kConnected;
    };
    QVERIFY(startMoving(bench));
    bench.unplug();
    const double lost_at_m = reckoned_m();
    QVERIFY(come_back());
    const double driven_m = bench.twin.chassis().state().telemetry.odometry.position.x_m;
    QVERIFY(driven_m > lost_at_m + 0.03);
    CAIRN_NEAR(reckoned_m(), driven_m, 0.005);

    bench.unplug();
    bench.twin.restart();
    QVERIFY(come_back());
    CAIRN_NEAR(reckoned_m(), driven_m, 0.005);
    QVERIFY(bench.session->arm());
    bench.drive(kAhead, Source::kHand, 0.5);
    bench.run(2);
    CAIRN_NEAR(reckoned_m(), driven_m + bench.twin.chassis().state().telemetry.odometry.position.x_m, 0.01);
  }

  void automaticMotionStopsShortOfAWall_data() { addRobots(); }
  void automaticMotionStopsShortOfAWall() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    const double gap_m = 0.8 * traitsOf(robot).world_scale;
    bench.twin.faceWall(gap_m);
    QVERIFY(bench.connectAndArm());
    bench.session->setSpeedLimit(0.4);
    bench.drive({0.4, 0}, Source::kAutomatic, 10);
    const double left_m = gap_m - bench.state().log.lengthM();
    QCOMPARE(bench.state().verdict.hold, Hold::kObstacle);
    QVERIFY2(left_m > 0.3 * traitsOf(robot).body.half_width_m && left_m < gap_m, qPrintable(QString::number(left_m)));
    QVERIFY(bench.state().armed && !bench.twin.isToldToMove());
  }

  void inputMayBeSplitAtEveryByteAndSpoiled_data() { addRobots(); }
  void inputMayBeSplitAtEveryByteAndSpoiled() {
    QFETCH(RobotKind, robot);
    TestBench bench({robot});
    Random random(11);
    double noise_chance = 0;
    bench.spoil = [&](const std::string& bytes) {
      std::vector<std::string> pieces;
      if (random.chance(noise_chance)) {
        for (pieces.emplace_back(); pieces[0].size() < 9;) pieces[0] += static_cast<char>(random.below(256));
      }
      if (traitsOf(robot).speaks_ros) pieces.push_back(bytes);
      for (size_t at = 0; at < bytes.size() && !traitsOf(robot).speaks_ros; ++at) pieces.push_back(bytes.substr(at, 1));
      return pieces;
    };
    QVERIFY(bench.connect());
    QCOMPARE(bench.state().health.bad_packets, 0);
    noise_chance = 0.1;
    bench.run(8);
    QVERIFY(bench.state().phase == Phase::kConnected && bench.state().health.bad_packets > 0);
    QVERIFY(bench.state().log.size() > 40 && bench.state().log.lengthM() == 0);
  }

  void pioneersDifferInUnitsAndSonars() {
    for (const char* subclass : {"p2dx", "P3DX-SH", "p2df"}) {
      TestBench bench({.subclass = subclass, .rear_sonars = false});
      QVERIFY(bench.connectAndArm());
      QCOMPARE(bench.state().log.rig().sensors.size(), 8U);
      CAIRN_NEAR(bench.state().readings.ranges_m[7], 1 - 0.136, 0.04);
      bench.drive({-0.2, 0}, Source::kAutomatic, 0.5);
      QVERIFY(bench.state().verdict.hold == Hold::kUnseen && bench.state().log.lengthM() == 0);
      // Backwards from zero, and 16 m on, the counters wrap.
      bench.session->setSpeedLimit(1);
      bench.drive({-1, 0}, Source::kHand, 1);
      bench.drive({1, 0}, Source::kHand, 17.2);
      bench.drive({}, Source::kHand, 1);
      CAIRN_NEAR(bench.state().telemetry->odometry.position.x_m,
                 bench.twin.chassis().state().telemetry.odometry.position.x_m, 0.002);
    }
  }

  void theNomadsRingKeepsItsBearingsWhenTheTurretTurns() {
    TestBench bench({RobotKind::kNomad200});
    bench.twin.chassis().place({{0, 0.6}, 0});
    QVERIFY(bench.connectAndArm());
    QVERIFY(bench.twin.heard().find(fromHex("0103001201175C")) != std::string::npos);
    bench.drive({0, 0, 0.26}, Source::kHand, 6);
    bench.drive({}, Source::kHand, 0.5);
    CAIRN_NEAR(bench.state().telemetry->turret_rad.value(), kPi / 2, 0.05);
    CAIRN_NEAR(bench.state().readings.ranges_m[12], 0.6 - 0.225, 0.05);
  }

  void unknownModelsAreRefused() {
    TestBench pioneer({.subclass = "amigo"});
    QVERIFY(!pioneer.connect() && !pioneer.session->arm());
    CAIRN_CONTAINS(noticesOf(pioneer), "amigo");
    TestBench scout({RobotKind::kNomad200});
    scout.spoil = [](const std::string&) {
      return std::vector{nomad::frameOf(nomad::Type::kState, std::string(42, 'x'))};
    };
    QVERIFY(!scout.connect());
    CAIRN_CONTAINS(noticesOf(scout), "Scout");
    for (const std::string reply : {"b,A-02\n", "n,1,2,3,4,5,6,7,8,9,10,11,12345\n"}) {
      TestBench later({RobotKind::kKhepera});
      later.spoil = [&](const std::string& bytes) { return std::vector{bytes[0] == reply[0] ? reply : bytes}; };
      QVERIFY(!later.connect());
      CAIRN_CONTAINS(noticesOf(later), "other dialects");
    }
  }

  void aRosRobotThatWasNeverArmedIsSentNothing() {
    TestBench bench({RobotKind::kRos});
    QVERIFY(bench.connect());
    bench.drive(kAhead, Source::kHand, 0.3);
    bench.session->disarm();
    bench.session->leave();
    bench.run(1);
    QCOMPARE(bench.state().phase, Phase::kClosed);
    for (const char* op : {"\"advertise\"", "\"publish\""}) QVERIFY(bench.twin.heard().find(op) == std::string::npos);
  }

  void everyFlavourOfRosDrives() {
    for (const TwinOptions& options : {TwinOptions{.robot = RobotKind::kRos, .ros2 = false, .rosapi = false},
                                       TwinOptions{.robot = RobotKind::kRos, .twist_stamped = true}}) {
      TestBench bench(options);
      QVERIFY(startMoving(bench));
      CAIRN_NEAR(bench.state().log.rig().sensors[180].mount.heading_rad, kPi / 2, 1e-6);
    }
  }

  void theWrongDriveMessageIsNoticed() {
    TestBench bench({.robot = RobotKind::kRos, .twist_stamped = true},
                    {.drive_message = RobotSettings::DriveMessage::kTwist});
    QVERIFY(bench.connectAndArm());
    bench.drive(kAhead, Source::kHand, 2.5);
    CAIRN_CONTAINS(noticesOf(bench), "does not move");
  }

  void aLaserOfUnknownMountingAllowsNoAutomaticMotion() {
    TestBench bench({RobotKind::kRos});
    bench.spoil = [](const std::string& bytes) {
      return bytes.find("\"transforms\"") == std::string::npos ? std::vector{bytes} : std::vector<std::string>();
    };
    QVERIFY(bench.connectAndArm());
    bench.drive(kAhead, Source::kAutomatic, 0.3);
    QVERIFY(bench.state().verdict.hold == Hold::kUnseen && !bench.twin.isToldToMove());
  }

  void aRobotThatComesBackChangedDoesNotCostTheRun() {
    for (const std::string_view missing : {"-0.04", "odom\""}) {
      TestBench bench({RobotKind::kRos});
      QVERIFY(bench.connect());
      const RangeLog before = bench.state().log;
      bench.unplug();
      bench.tick();
      bench.plugged = true;
      bench.spoil = [&](const std::string& bytes) {
        const bool lost = bytes.find("\"publish\"") != std::string::npos && bytes.find(missing) != std::string::npos;
        if (lost && missing == "-0.04")
          return std::vector{QString::fromStdString(bytes).replace("-0.04", "0.2").toStdString()};
        return lost ? std::vector<std::string>() : std::vector{bytes};
      };
      QVERIFY(bench.runUntil([&] { return bench.state().phase == Phase::kClosed; }) < 10);
      CAIRN_CONTAINS(noticesOf(bench), "this run cannot go on");
      QVERIFY(bench.state().log.isSameRun(before) && bench.state().log.size() <= before.size() + 1);
    }
  }

  void anHourGrowsMemoryOnlyByTheKeptReadings() {
    const auto used_bytes = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    TestBench bench({RobotKind::kPioneer});
    QVERIFY(bench.connect());
    bench.run(60);
    const double before = used_bytes();
    for (int minute = 0; minute < 60; ++minute) {
      bench.run(60);
      bench.twin.forget();
    }
    QVERIFY(bench.state().log.size() > 36'000);
    // Once the log is let go, nothing else has grown.
    bench.session->startNewRun();
    QVERIFY2(used_bytes() - before < 20'000, qPrintable(QString::number(used_bytes() - before)));
  }
};

const test::Registration<SessionTest> kSessionTest;

}  // namespace cairn::devices

#include "session_test.moc"
