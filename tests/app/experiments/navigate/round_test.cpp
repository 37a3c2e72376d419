#include "app/experiments/navigate/simulated_round.h"
#include "core/locate/plan_map.h"
#include "core/sim/plan_world.h"
#include "tests/support/testing.h"

namespace cairn::navigate {

/// In the built-in building, whose south corridor runs along y = 5.1 and whose north one along y = 14.
class RoundTest : public QObject {
  Q_OBJECT

  static constexpr Pose kStart{{6, 5.1}, 0};
  sim::World world_ = orThrow(sim::loadWorld("building"));
  plan::Grid grid_ = sim::planOf(world_);
  locate::PlanMapPointer map_ = locate::PlanMap::of(grid_);

  std::unique_ptr<SimulatedRound> send(const std::string& sensors, const Round& round,
                                       const std::vector<Zone>& zones = {}, bool is_told = true) {
    const TestRobot robot = TestRobot::with(sensors);
    auto trip =
        std::make_unique<SimulatedRound>(robot, sim::Surroundings(world_), kStart, map_,
                                         std::make_shared<const Floor>(grid_, zones, robot.body, robot.rig), round, 1);
    if (is_told) trip->tracking().hint(kStart);
    return trip;
  }
  static Round to(Point place) { return {{{{place}}}}; }
  static bool arrives(SimulatedRound& trip, Point place) {
    trip.runFor(600);
    const double off_m = length(trip.vehicle().truth().position - place);
    if (trip.claimsArrival() && !trip.hasTouched() && off_m < 0.15) return true;
    qWarning("%.2f m off: %s", off_m, trip.ending().c_str());
    return false;
  }
  static void addSensors() {
    QTest::addColumn<std::string>("sensors");
    for (const char* sensors : {"laser", "sonar"}) QTest::newRow(sensors) << std::string(sensors);
  }

 private Q_SLOTS:
  void goesRoundABox_data() { addSensors(); }
  void goesRoundABox() {
    QFETCH(std::string, sensors);
    for (const double turn_deg : {0, 20, 45}) {
      const auto trip = send(sensors, to({13, 5.1}));
      trip->vehicle().surroundings().add(sim::Box{{{10, 5.1}, radians(turn_deg)}, 0.4, 0.4});
      QVERIFY(arrives(*trip, {13, 5.1}));
      QVERIFY(trip->drivenM() < 9);
    }
  }

  void waitsForWhatBarsTheWayAndGoesOn_data() { addSensors(); }
  void waitsForWhatBarsTheWayAndGoesOn() {
    QFETCH(std::string, sensors);
    const auto trip = send(sensors, to({13, 5.1}));
    trip->vehicle().surroundings().add(sim::Box{{{8.5, 5.1}}, 0.3, 2});
    while (trip->status() != "waiting for the way to clear" && trip->timeS() < 60) trip->runFor(0.1);
    trip->runFor(1);
    QVERIFY(trip->vehicle().truth().position.x_m < 8);
    trip->vehicle().surroundings().removeBoxesAndWalkers();
    QVERIFY(arrives(*trip, {13, 5.1}));
    // The other way is over 25 m long.
    QVERIFY(trip->drivenM() < 15);
  }

  void takesAnotherWayIfItMust() {
    const auto trip = send("laser", to({13, 5.1}));
    trip->vehicle().surroundings().add(sim::Box{{{8.5, 5.1}}, 0.3, 2});
    QVERIFY(arrives(*trip, {13, 5.1}));
    QVERIFY(trip->drivenM() > 25);
  }

  void saysWhyIfThereIsNoWay() {
    const auto trip = send("laser", to({7, 2}));
    trip->vehicle().surroundings().add(sim::Box{{{7.1, 3.9}}, 0.6, 0.3});
    trip->runFor(600);
    QCOMPARE(trip->ending(), "the way to the goal is blocked, and there is no other");
    QVERIFY(!trip->hasTouched());
  }

  void keepsOffAZone() {
    const auto trip = send("laser", to({13, 5.1}), {{{9, 3}, {10, 3}, {10, 5.2}, {9, 5.2}}});
    QVERIFY(arrives(*trip, {13, 5.1}));
    for (const Pose& pose : trip->truths())
      QVERIFY(std::abs(pose.position.x_m - 9.5) > 0.5 || pose.position.y_m > 5.45);
  }

  void aRoundWithAnUnreachableStopIsRefusedBeforeAnyMotion() {
    const auto trip = send("laser", {{{{{13, 5.1}}}, {{{12, 9}, "the shaft"}}}});
    trip->runFor(60);
    QCOMPARE(trip->ending(), "the shaft lies on unknown floor");
    QCOMPARE(trip->drivenM(), 0.0);
  }

  void withoutItsPlaceItStandsUnlessItMaySearch() {
    const auto still = send("sonar", to({13, 5.1}), {}, false);
    still->runFor(60);
    QCOMPARE(still->ending(), "the robot cannot tell where on the plan it is");
    QCOMPARE(still->drivenM(), 0.0);
    Round round = to({13, 5.1});
    round.search_m = 30;
    QVERIFY(arrives(*send("sonar", round, {}, false), {13, 5.1}));
  }

  void aWrongStartIsNotBelieved_data() { addSensors(); }
  void aWrongStartIsNotBelieved() {
    QFETCH(std::string, sensors);
    const auto trip = send(sensors, to({13, 5.1}));
    trip->vehicle().place({{21, 2}, radians(30)});
    trip->runFor(300);
    QVERIFY(!trip->hasTouched());
    // One look does not let sonars contradict it.
    QVERIFY2(trip->drivenM() < (sensors == "laser" ? 0.1 : 2) || arrives(*trip, {13, 5.1}),
             qPrintable(QString::number(trip->drivenM())));
  }

  void thereIsNoSearchOnAPlanWithZones() {
    Round round = to({13, 5.1});
    round.search_m = 30;
    const auto trip = send("sonar", round, {{{20, 1}, {21, 1}, {21, 2}}}, false);
    trip->runFor(60);
    QVERIFY(trip->drivenM() == 0 && !trip->ending().empty());
  }

  void aZoneHoldsFromTheMomentThatItIsDrawn() {
    const auto trip = send("laser", to({13, 5.1}));
    trip->runFor(3);
    const TestRobot robot = TestRobot::with("laser");
    const std::vector<Zone> across = {{{9, 3}, {10, 3}, {10, 7}, {9, 7}}};
    trip->control().setFloor(std::make_shared<const Floor>(grid_, across, robot.body, robot.rig));
    QVERIFY(arrives(*trip, {13, 5.1}) && trip->drivenM() > 25);
  }

  void carriedOffItStandsUntilItIsFound() {
    const auto trip = send("laser", to({20, 5.1}));
    trip->runFor(10);
    const Pose elsewhere{{14.7, 10}, radians(-90)};
    trip->vehicle().place(elsewhere);
    while (trip->status() != "lost, and standing still" && trip->timeS() < 30) trip->runFor(0.1);
    CAIRN_NEAR(length(trip->vehicle().truth().position - elsewhere.position), 0, 4);
    trip->runFor(0.5);
    const double driven_m = trip->drivenM();
    for (int step = 0; step < 100 && trip->status() == "lost, and standing still"; ++step) {
      QCOMPARE(trip->drivenM(), driven_m);
      trip->runFor(0.1);
    }
    trip->tracking().hint(trip->vehicle().truth());
    QVERIFY(arrives(*trip, {20, 5.1}));
  }

  void aPatrolWaitsPausesAndReportsWhatHasChanged() {
    const auto trip = send("laser", {{{{{13, 5.1}, "east"}, 20}, {{kStart.position, "west"}}}, 0});
    const auto finish_lap = [&] {
      for (const int lap = trip->control().report().lap; trip->control().report().lap == lap && trip->timeS() < 900;)
        trip->runFor(1);
      return trip->control().report().changes;
    };
    trip->runFor(5);
    trip->control().setPaused(true);
    trip->runFor(1);
    const double driven_m = trip->drivenM();
    trip->runFor(200);
    QCOMPARE(trip->drivenM(), driven_m);
    trip->control().setPaused(false);
    QVERIFY(finish_lap().empty());
    QVERIFY(trip->timeS() > 206 + 20 + 12 / 0.3);
    QCOMPARE(*trip->control().report().news,
             (std::vector<std::string>{"the robot has reached east", "the robot has reached west"}));

    const Point box{10, 5.8};
    trip->vehicle().surroundings().add(sim::Box{{box}, 0.4, 0.4});
    for (const Change::Kind kind : {Change::Kind::kAppeared, Change::Kind::kStillThere, Change::Kind::kGone}) {
      if (kind == Change::Kind::kGone) trip->vehicle().surroundings().removeBoxesAndWalkers();
      const std::vector<Change> changes = finish_lap();
      QCOMPARE(changes.size(), 1U);
      QVERIFY(changes.front().kind == kind && length(changes.front().place - box) < 0.3);
    }
  }

  void aTaughtWayIsKeptToExceptRoundABox() {
    const Polyline loop = {{7, 5.1}, {14.7, 5.1}, {14.7, 13.9}, {5, 13.9}, {5, 5.1}, {7, 5.1}};
    const auto trip = send("laser", {{{{loop.back(), "the loop's end"}, 0, loop}}});
    trip->vehicle().surroundings().add(sim::Box{{{14.7, 9.5}}, 0.4, 0.4});
    QVERIFY(arrives(*trip, loop.back()));
    CAIRN_NEAR(trip->drivenM(), 1 + lengthOf(loop), 2);
  }

  void aNewRunKeepsThePlace() {
    const auto trip = send("sonar", to({9, 5.1}));
    QVERIFY(arrives(*trip, {9, 5.1}));
    RangeLog anew(trip->vehicle().rig());
    anew.append(trip->vehicle().sense(), trip->vehicle().odometry(), 0);
    trip->tracking().catchUp(anew);
    const Whereabouts where = trip->tracking().whereabouts();
    QVERIFY(where.records == 1 && where.estimate.isLocated());
    QVERIFY(length(where.estimate.pose.position - trip->vehicle().truth().position) < 0.2);
  }
};

const test::Registration<RoundTest> kRoundTest;

}  // namespace cairn::navigate

#include "round_test.moc"
