#include "core/common/text.h"
#include "devices/pioneer/pioneer_codec.h"
#include "tests/devices/test_bench.h"
#include "tests/support/testing.h"

namespace cairn::devices {

/// Every robot behind a link with delay, jitter and stalls, on a made-up clock.
class SlowLinkTest : public QObject {
  Q_OBJECT

  static constexpr Velocity kFullAhead{9, 0};

  /// Over a serial line and over a network, where the robot has both.
  static void addLinks() {
    QTest::addColumn<RobotKind>("robot");
    QTest::addColumn<bool>("tcp");
    for (const RobotTraits& traits : allRobots()) {
      if (!TestBench({traits.kind}).connectAndArm()) continue;
      QTest::newRow(traits.name.c_str()) << traits.kind << false;
      if (!traits.speaks_ros) QTest::newRow((traits.name + " by TCP").c_str()) << traits.kind << true;
    }
  }
  static TwinOptions fetchOptions() {
    QFETCH(RobotKind, robot);
    QFETCH(bool, tcp);
    return {.robot = robot, .tcp = tcp};
  }
  /// About 4 s away at the default limit.
  static void faceDistantWall(TestBench& bench, RobotKind robot) {
    const RobotTraits& traits = traitsOf(robot);
    bench.twin.faceWall(std::min(4 * traits.limit.forward_m_per_s, 2 * traits.world_scale - 2.5 * traits.body.front_m));
  }
  /// As a stubborn user would, who arms again whenever the guard allows it.
  static void insist(TestBench& bench, double duration_s) {
    for (const double end_s = bench.now_s + duration_s; bench.now_s < end_s;) {
      if (!bench.state().armed) [[maybe_unused]]
        const auto armed = bench.session->arm();
      bench.drive(kFullAhead, Source::kAutomatic, 0.1);
    }
  }
  static std::vector<std::string> withoutEcho(const std::string& bytes) {
    auto status = pioneer::decodeStatus(pioneer::payloadOf(bytes));
    if (status) status->analogue_port = 0;
    return {status ? encode(*status) : bytes};
  }
  static double drivenM(TestBench& bench) { return bench.twin.chassis().state().telemetry.odometry.position.x_m; }

 private Q_SLOTS:
  void noSteadyDelayLeadsToContact_data() { addLinks(); }
  void noSteadyDelayLeadsToContact() {
    const TwinOptions options = fetchOptions();
    for (const double round_trip_s : {0.0, 0.1, 0.3, 0.6, 0.9, 1.5, 3.0}) {
      TestBench bench(options);
      faceDistantWall(bench, options.robot);
      QVERIFY(bench.connect());
      bench.faults = {round_trip_s, 0.05};
      bench.run(3);
      insist(bench, 10);
      QVERIFY2(!bench.has_touched, qPrintable(QString::number(round_trip_s)));
      QVERIFY(round_trip_s > 0.1 || drivenM(bench) > 0.1);
      QVERIFY(round_trip_s < 1 || drivenM(bench) == 0);
    }
  }

  void noChangeOfTheLinkOnTheWayLeadsToContact_data() { addLinks(); }
  void noChangeOfTheLinkOnTheWayLeadsToContact() {
    const TwinOptions options = fetchOptions();
    Random random(5);
    for (int run = 0; run < 16; ++run) {
      TestBench bench(options);
      faceDistantWall(bench, options.robot);
      QVERIFY(bench.connectAndArm());
      if (run % 8 >= 4) bench.session->setSpeedLimit(traitsOf(options.robot).top_speed_m_per_s);
      insist(bench, random.uniform(0.3, 4));
      QVERIFY(drivenM(bench) > 0);
      const double round_trip_s = random.uniform(0.3, 3);
      for (int step = 1; step <= 20; ++step) {
        const double share = run % 4 == 0 ? step / 20.0 : 1;
        bench.faults = run % 4 < 2 ? LinkFaults{share * round_trip_s, 0.2}
                                   : LinkFaults{.stalled_to_robot = run % 4 == 2, .stalled_from_robot = run % 4 == 3};
        insist(bench, 0.15);
      }
      bench.faults = {};
      insist(bench, 3);
      QVERIFY2(!bench.has_touched, qPrintable(QString::number(run)));
    }
  }

  void aFitfulLinkLeadsToNoContact_data() { addLinks(); }
  void aFitfulLinkLeadsToNoContact() {
    const TwinOptions options = fetchOptions();
    Random random(9);
    for (int run = 0; run < 6; ++run) {
      TestBench bench(options);
      faceDistantWall(bench, options.robot);
      QVERIFY(bench.connectAndArm());
      if (run % 2 == 1) bench.session->setSpeedLimit(traitsOf(options.robot).top_speed_m_per_s);
      for (int spell = 0; spell < 5; ++spell) {
        bench.faults = {random.uniform(0, 0.2), 0.1};
        insist(bench, random.uniform(0.2, 2));
        bench.faults = {random.uniform(0, 3), random.uniform(0, 2), random.chance(0.3), random.chance(0.2)};
        insist(bench, random.uniform(0.1, 2.5));
      }
      bench.faults = {};
      bench.run(3);
      QVERIFY2(!bench.has_touched, qPrintable(QString::number(run)));
    }
  }

  void aStallOneWayDisarms_data() { addLinks(); }
  void aStallOneWayDisarms() {
    for (const bool to_robot : {true, false}) {
      TestBench bench(fetchOptions());
      QVERIFY(bench.connectAndArm());
      bench.drive({0.1, 0}, Source::kHand, 1);
      bench.faults = {.stalled_to_robot = to_robot, .stalled_from_robot = !to_robot};
      bench.drive({0.1, 0}, Source::kHand, 1);
      QVERIFY(!bench.state().armed);
      bench.run(1.5);
      QVERIFY(bench.state().may_be_moving && !bench.session->arm());
      // What has waited in the link ends with a stop.
      const double stalled_m = drivenM(bench);
      bench.faults = {};
      QVERIFY(bench.runUntil([&] { return !bench.state().may_be_moving; }) < 1.5);
      CAIRN_NEAR(drivenM(bench), stalled_m, 0.01);
      QVERIFY(!bench.twin.isToldToMove() && bench.session->arm());
    }
  }

  void theLagIsNeverUnderstated_data() { addLinks(); }
  void theLagIsNeverUnderstated() {
    TestBench bench(fetchOptions());
    QVERIFY(bench.connect());
    for (const double round_trip_s : {0.1, 0.3, 0.5, 0.9, 1.2, 2.0}) {
      bench.faults = {round_trip_s};
      bench.run(round_trip_s + 0.5);
      for (int tick = 0; tick < 300; ++tick, bench.tick()) QVERIFY(bench.state().health.lag_s >= round_trip_s - 1e-6);
    }
  }

  void ordinaryWiFiCausesNoFailure_data() { addLinks(); }
  void ordinaryWiFiCausesNoFailure() {
    const TwinOptions options = fetchOptions();
    // A K-Team robot takes one request at a time, so its readings come only every other round trip.
    const bool is_polled = options.robot == RobotKind::kKhepera || options.robot == RobotKind::kKoala;
    for (const LinkFaults& faults :
         {LinkFaults{0.09, 0.03}, is_polled ? LinkFaults{0.05, 0.15} : LinkFaults{0.15, 0.25}}) {
      TestBench bench(options);
      if (bench.twin.transport() == Transport::kPseudoTerminal && faults.jitter_s > 0.1) continue;
      bench.faults = faults;
      QVERIFY(bench.connectAndArm());
      bench.drive({0.08, 0}, Source::kHand, 20);
      QVERIFY2(bench.state().armed, bench.state().disarmed_because.c_str());
      QVERIFY2(drivenM(bench) > (is_polled ? 0.8 : 1.4), qPrintable(QString::number(drivenM(bench))));
      bench.session->leave();
      bench.runUntil([&] { return bench.state().phase == Phase::kClosed; });
      QVERIFY(!bench.state().may_be_moving && !bench.twin.isToldToMove());
      QCOMPARE(joined(bench.session->takeNotices()), "");
    }
  }

  void aRobotCountsAsMovingUntilItStands_data() { addLinks(); }
  void aRobotCountsAsMovingUntilItStands() {
    TestBench bench(fetchOptions());
    bench.faults = {0.1};
    QVERIFY(bench.connectAndArm());
    for (const double duration_s : {0.1, 0.25, 1.0}) {
      bench.drive(kFullAhead, Source::kHand, duration_s);
      bench.session->submit({{}, Source::kHand, bench.now_s});
      QVERIFY(bench.runUntil([&] { return !bench.state().may_be_moving; }) < 1.5);
      const double stopped_m = drivenM(bench);
      bench.run(1);
      QCOMPARE(drivenM(bench), stopped_m);
    }
  }

  void aKTeamRobotRollsLessThanHalfASecondWithoutItsCable() {
    for (const RobotKind robot : {RobotKind::kKhepera, RobotKind::kKoala}) {
      TestBench bench({robot});
      QVERIFY(bench.connectAndArm() && bench.state().identity.has_watchdog);
      bench.drive(kFullAhead, Source::kHand, 1);
      const double pulled_m = drivenM(bench);
      bench.unplug();
      bench.run(5);
      QVERIFY(drivenM(bench) - pulled_m < 0.5 * traitsOf(robot).limit.forward_m_per_s && !bench.twin.isToldToMove());
    }
  }

  void aKTeamRobotThatTakesNoMovesIsDrivenBySpeeds() {
    TestBench bench({RobotKind::kKoala});
    bench.spoil = [](const std::string& bytes) {
      return std::vector{bytes[0] == 'j' ? "Command not found\r\n" : bytes};
    };
    QVERIFY(bench.connectAndArm() && !bench.state().identity.has_watchdog);
    bench.drive({0.054, 0}, Source::kHand, 0.5);
    CAIRN_CONTAINS(bench.twin.heard().c_str(), "D,12,12\n");
    bench.unplug();
    bench.run(1);
    CAIRN_CONTAINS(joined(bench.session->takeNotices()).c_str(), "MAY STILL BE MOVING");
  }

  void aKTeamRobotsCountersStayWithinWhatAMoveCanName() {
    TestBench bench({RobotKind::kKhepera});
    bench.twin.receive(0, "G,4194000,4194000\n");
    QVERIFY(bench.connectAndArm());
    bench.drive(kFullAhead, Source::kHand, 1.5);
    bench.run(1);
    CAIRN_CONTAINS(bench.twin.heard().c_str(), "G,0,0\n");
    CAIRN_NEAR(bench.state().telemetry->odometry.position.x_m, drivenM(bench), 0.003);
    QVERIFY(drivenM(bench) > 0.13 && drivenM(bench) < 0.18);
  }

  void aPioneerWithoutTheEchoIsAskedForItsConfiguration() {
    TestBench bench({.tcp = true});
    bench.spoil = withoutEcho;
    bench.faults = {0.1, 0.05};
    QVERIFY(bench.connectAndArm());
    bench.drive({0.1, 0}, Source::kHand, 5);
    QVERIFY(bench.state().armed && bench.session->takeNotices().empty());
    bench.faults.stalled_to_robot = true;
    bench.drive({0.1, 0}, Source::kHand, 1);
    QVERIFY(!bench.state().armed);
  }

  // Worked out by hand from the protocols.
  void probesAndMovesHaveTheRightBytes() {
    TestBench pioneer({RobotKind::kPioneer});
    QVERIFY(pioneer.connect() && pioneer.twin.heard().find(fromHex("FAFB06233B0100243B")) != std::string::npos);
    TestBench khepera({.robot = RobotKind::kKhepera, .drift = 0});
    QVERIFY(khepera.connectAndArm());
    khepera.drive({0.1, 0}, Source::kHand, 0.2);
    CAIRN_CONTAINS(khepera.twin.heard().c_str(), "J,12,255,12,255\nH\nC,480,480\n");
  }

  void aPioneerThatEchoesNothingStillStopsInTime() {
    for (const double moment_s : {0.5, 1.5, 3.0}) {
      TestBench bench({RobotKind::kPioneer});
      bench.spoil = withoutEcho;
      faceDistantWall(bench, RobotKind::kPioneer);
      QVERIFY(bench.connectAndArm());
      CAIRN_CONTAINS(joined(bench.session->takeNotices()).c_str(), "does not echo");
      insist(bench, moment_s);
      for (; bench.faults.round_trip_s < 1.5; bench.faults.round_trip_s += 0.1) insist(bench, 0.1);
      insist(bench, 10);
      QVERIFY(!bench.has_touched && drivenM(bench) > 0.5);
    }
  }
};

const test::Registration<SlowLinkTest> kSlowLinkTest;

}  // namespace cairn::devices

#include "slow_link_test.moc"
