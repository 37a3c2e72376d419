#include "devices/safety/guard.h"

#include "core/common/random.h"
#include "tests/support/testing.h"

namespace cairn::devices {

class GuardTest : public QObject {
  Q_OBJECT

  /// An armed guard whose sensors all read the same, until a test changes some.
  struct Guarded {
    explicit Guarded(const Rig& sensors, float range_m = 3)
        : rig(sensors), readings{std::vector(rig.sensors.size(), range_m), std::vector(rig.sensors.size(), 0.0)} {
      guard.setWatch({rig, {0.21, 0.3, 0.21, 0.15}, 0, 0.3});
      guard.confirm(0);
      guard.hear(telemetry, 0);
      orThrow(guard.arm(0));
    }
    Decision ask(const Velocity& velocity, Source source = Source::kAutomatic) {
      now_s += 0.1;
      if (sensors_alive) std::ranges::fill(readings.times_s, now_s);
      guard.confirm(now_s - lag_s);
      guard.hear(telemetry, now_s);
      guard.hear(readings, telemetry.odometry, now_s);
      guard.submit({velocity, source, now_s}, now_s);
      return guard.decide(now_s);
    }

    Rig rig;
    Readings readings;
    Telemetry telemetry;
    Guard guard{{0.3, 0.8}};
    double now_s = 0;
    double lag_s = 0;
    bool sensors_alive = true;
  };

  static Rig pioneer() { return orThrow(loadLayout("pioneer")); }
  static Rig halfLaser(int facing_deg) {
    Rig rig{.reach_m = 8};
    for (int beam = -90; beam <= 90; ++beam) rig.sensors.push_back({"", {{}, wrapped(radians(facing_deg + beam))}});
    return rig;
  }

 private Q_SLOTS:
  void nothingPassesUntilArmed() {
    Guard guard({0.3, 0.8});
    QVERIFY(!guard.arm(0));
    guard.hear(Telemetry(), 0);
    QVERIFY(!guard.arm(0));
    guard.confirm(0);
    guard.submit({{0.1, 0}, Source::kHand, 0}, 0);
    QVERIFY(guard.decide(0).velocity.isZero());
    QVERIFY(guard.arm(0.1));
    guard.submit({{0.1, 0}, Source::kHand, 0.05}, 0.1);
    QVERIFY(guard.decide(0.1).velocity.isZero());
  }

  void limitsKeepTheArc() {
    Guarded robot(pioneer());
    QCOMPARE(robot.ask({0.6, 0.4}, Source::kHand).velocity, (Velocity{0.3, 0.2}));
    QVERIFY(robot.ask({std::nan(""), 0.4}, Source::kHand).velocity.isZero());
    robot.guard.setSpeedLimit(0.5);
    CAIRN_NEAR(robot.ask({-9, 0}, Source::kHand).velocity.forward_m_per_s, -0.5, 1e-12);
  }

  void aCommandThatArrivesLateIsAlreadyDead() {
    Guarded robot(pioneer());
    for (int i = 0; i < 5; ++i) robot.ask({});
    robot.guard.submit({{0.1, 0}, Source::kHand, robot.now_s - 0.3}, robot.now_s);
    QVERIFY(robot.guard.decide(robot.now_s).velocity.isZero());
  }

  void afterABumpOnlyTheHandMayBackAway() {
    Guarded robot(pioneer());
    robot.telemetry.contact.front_bumper = true;
    QVERIFY(robot.ask({0.1, 0}, Source::kHand).velocity.isZero() && !robot.guard.isArmed());
    QVERIFY(robot.guard.arm(robot.now_s));
    QCOMPARE(robot.ask({0.1, 0}, Source::kHand).hold, Hold::kContact);
    QCOMPARE(robot.ask({-0.1, 0}).hold, Hold::kContact);
    QVERIFY(!robot.ask({-0.1, 0}, Source::kHand).velocity.isZero());
  }

  void anObstacleBlocksOnlyTheWayToIt() {
    Guarded robot(pioneer());
    robot.readings.ranges_m[3] = 0.2F;
    QCOMPARE(robot.ask({0.3, 0}).hold, Hold::kObstacle);
    QCOMPARE(robot.ask({-0.3, 0}).hold, Hold::kNone);
    QCOMPARE(robot.ask({0.3, 0}, Source::kHand).hold, Hold::kNone);
  }

  void aGamepadBrakesForWhatIsSeenButMayGoWhereNothingIs() {
    Guarded robot(orThrow(loadLayout("pioneer-front")));
    robot.readings.ranges_m[3] = 0.2F;
    QCOMPARE(robot.ask({0.3, 0}, Source::kGamepad).hold, Hold::kObstacle);
    QCOMPARE(robot.ask({-0.3, 0}, Source::kGamepad).velocity, (Velocity{-0.3, 0}));
  }

  void theLagAddsToTheStoppingDistance() {
    Guarded robot(halfLaser(0));
    const double free_m = 0.3;
    robot.readings.ranges_m[90] = static_cast<float>(0.21 + 0.75 * 0.21 + free_m);
    for (const double lag_s : {0.0, 0.1, 0.2, 0.3, 0.4, 0.5}) {
      robot.lag_s = lag_s;
      const double speed = robot.ask({0.3, 0}).velocity.forward_m_per_s;
      // By hand: 0.4 s to react, and brakes of 0.3 m/s2.
      const double best =
          std::min(0.3, -0.3 * (0.4 + lag_s) + std::sqrt(0.09 * std::pow(0.4 + lag_s, 2) + 0.6 * free_m));
      CAIRN_NEAR(speed, best, 0.02);
    }
  }

  void aGrowingLagSlowsAndThenDisarms() {
    Guarded robot(pioneer());
    double speed = 0.3;
    for (int step = 1; step < 10; ++step) {
      robot.lag_s = 0.1 * step;
      const Decision verdict = robot.ask({0.3, 0}, Source::kHand);
      QVERIFY(step <= 6 ? verdict.velocity.forward_m_per_s > 0.299 : verdict.velocity.forward_m_per_s < speed - 0.05);
      speed = verdict.velocity.forward_m_per_s;
    }
    robot.lag_s = 1.1;
    robot.ask({0.3, 0}, Source::kHand);
    QVERIFY(robot.ask({0.3, 0}, Source::kHand).velocity.isZero());
    CAIRN_CONTAINS(robot.guard.takeTrip().value().c_str(), "lags");
  }

  void moreSensorsCanOnlyHoldTheRobotBack() {
    const auto hold = [](float laser_m, float sonar_m) {
      Guarded robot(halfLaser(0), laser_m);
      robot.guard.hearEchoes(pioneer(), {std::vector(16, sonar_m), std::vector(16, 0.0)}, {});
      return robot.ask({0.3, 0}).hold;
    };
    QCOMPARE(hold(3, 0.2F), Hold::kObstacle);
    QCOMPARE(hold(3, kNoReading), Hold::kNone);
    QCOMPARE(hold(kNoReading, 3), Hold::kUnseen);
  }

  void anEchoThatTurnsToNullIsStillThere() {
    Guarded robot(halfLaser(0));
    robot.readings.ranges_m[90] = 0.35F;
    robot.ask({});
    robot.readings.ranges_m[90] = kNoReading;
    for (int i = 0; i < 50; ++i) QCOMPARE(robot.ask({0.3, 0}).hold, Hold::kObstacle);
    robot.readings.ranges_m[90] = 2;
    QCOMPARE(robot.ask({0.3, 0}).hold, Hold::kNone);
  }

  void blindWaysAreRefused() {
    Guarded front_only(orThrow(loadLayout("pioneer-front")));
    QCOMPARE(front_only.ask({0.1, 0.1}).hold, Hold::kNone);
    QCOMPARE(front_only.ask({-0.1, 0}).hold, Hold::kUnseen);
    QCOMPARE(front_only.ask({0, 0.5}).hold, Hold::kUnseen);
    QCOMPARE(Guarded(halfLaser(90)).ask({0.1, 0}).hold, Hold::kUnseen);
    QCOMPARE(Guarded(pioneer(), kNoReading).ask({0.1, 0}).hold, Hold::kUnseen);
    QCOMPARE(Guarded(pioneer(), kNothingInReach).ask({0.1, 0}).hold, Hold::kNone);
  }

  void staleSensorsProveNothing() {
    Guarded robot(pioneer());
    QCOMPARE(robot.ask({0.1, 0}).hold, Hold::kNone);
    robot.sensors_alive = false;
    for (int i = 0; i < 10; ++i) robot.ask({});
    QCOMPARE(robot.ask({0.1, 0}).hold, Hold::kUnseen);
  }

  void noSequenceOfEventsBreaksTheRules() {
    Random random(3);
    Guard guard({0.3, 0.8});
    double now_s = 0;
    double heard_s = kNever;
    double issued_s = kNever;
    int moves = 0;
    for (int event = 0; event < 50'000; ++event) {
      now_s += random.chance(0.02) ? random.uniform(0, 1) : random.uniform(0, 0.05);
      if (random.chance(0.4)) guard.confirm(now_s - random.uniform(0, 0.6));
      if (random.chance(0.4))
        guard.hear({.odometry = {{now_s, 0}, 0}, .contact = {.stall = random.chance(0.02)}}, heard_s = now_s);
      if (random.chance(0.2))
        guard.submit({{random.normal(2), random.normal(2)}, Source::kHand, issued_s = now_s}, now_s);
      if (random.chance(0.1))
        QCOMPARE(guard.arm(now_s).has_value(), now_s - heard_s <= 0.5 && now_s - guard.confirmedS() <= 1);
      if (random.chance(0.02)) guard.disarm();
      const Velocity velocity = guard.decide(now_s).velocity;
      if (velocity.isZero()) continue;
      ++moves;
      QVERIFY(guard.isArmed() && now_s - heard_s <= 0.5 && now_s - issued_s <= 0.3);
      QVERIFY(now_s - guard.confirmedS() <= 1);
      QVERIFY(std::abs(velocity.forward_m_per_s) < 0.3 + 1e-12 && std::abs(velocity.turn_rad_per_s) < 0.8 + 1e-12);
    }
    QVERIFY(moves > 5000);
  }
};

const test::Registration<GuardTest> kGuardTest;

}  // namespace cairn::devices

#include "guard_test.moc"
