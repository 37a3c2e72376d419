#include "core/sim/vehicle.h"

#include "core/sim/plan_world.h"
#include "tests/support/testing.h"

namespace cairn::sim {

class VehicleTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void indexedRaysEqualASearchOfAllWalls() {
    const World world = orThrow(loadWorld("building"));
    const Surroundings indexed(world);
    Random random(1);
    for (int i = 0; i < 5000; ++i) {
      const Pose ray{{random.uniform(-5, 35), random.uniform(-5, 25)}, i % 10 == 0 ? 0 : random.uniform(-kPi, kPi)};
      QCOMPARE(indexed.cast(ray).range_m, world.cast(ray).range_m);
      CAIRN_NEAR(indexed.gapM(ray, Body::round(0.25), 1), std::min(world.clearanceM(ray.position) - 0.25, 1.0), 1e-9);
    }
  }

  void aPlanBecomesTheWorldThatItShows() {
    const World drawn = orThrow(loadWorld("building"));
    plan::Grid grid = planOf(drawn);
    const Pose shift{{40, -3}, radians(25)};
    grid.frame.origin = shift.toOuter(grid.frame.origin);
    const World world = worldOf(grid);
    QVERIFY(drawn.clearanceM(shift.toInner(world.start.position)) > 1);
    for (const NamedPlace& place : drawn.places) {
      CAIRN_NEAR(world.clearanceM(shift.toOuter(place.position)), drawn.clearanceM(place.position), 0.06);
    }
  }

  void wallsThatHaveFadedToUnknownAreStillWalls() {
    const World drawn = orThrow(loadWorld("building"));
    plan::Grid grid = planOf(drawn);
    grid.cells.setTo(plan::kUnknown, grid.cells == plan::kOccupied);
    CAIRN_NEAR(worldOf(grid).clearanceM(drawn.start.position), drawn.clearanceM(drawn.start.position), 0.06);
  }

  void itStallsAgainstABoxWhereItsOutlineMeetsIt() {
    Vehicle vehicle(World(), laserRig(), {.body = {0.4, 0.2, 0.2, 0.05}, .drift = Drift().times(0)});
    vehicle.surroundings().add(Box{{{2, 0.3}}, 0.4, 0.4});
    for (int step = 0; step < 500; ++step) vehicle.step({0.2, 0}, 0.02);
    QVERIFY(vehicle.touch() == Vehicle::Touch::kFront && vehicle.isStalled());
    CAIRN_NEAR(vehicle.truth().position.x_m, 1.4, 0.005);
    vehicle.step({-0.2, 0}, 0.02);
    QCOMPARE(vehicle.touch(), Vehicle::Touch::kNone);
  }

  void odometryDriftsAsMuchAsStated() {
    double squares = 0;
    for (uint64_t seed = 0; seed < 200; ++seed) {
      Vehicle vehicle(World(), {}, {.seed = seed});
      for (int step = 0; step < 100; ++step) vehicle.step({0.1, 0}, 1);
      squares += std::pow(vehicle.truth().heading_rad - vehicle.odometry().heading_rad, 2);
    }
    CAIRN_NEAR(degrees(std::sqrt(squares / 200)), std::hypot(0.3 * 10, 0.3 * std::sqrt(10)), 0.4);
  }

  void aWalkerIsSeenAndTurnsBackBeforeTheRobot() {
    Vehicle vehicle(World(), laserRig(), {.body = Body::round(0.25)});
    vehicle.surroundings().add(Walker{{{3, 0}, {-3, 0}}});
    CAIRN_NEAR(vehicle.sense()[135], 3 - Walker::kRadiusM, 0.04);
    double nearest_m = 3;
    for (int step = 0; step < 75; ++step) {
      vehicle.step({}, 0.1);
      nearest_m = std::min(nearest_m, vehicle.surroundings().walkers().front().position.x_m);
    }
    QVERIFY(nearest_m > 0.7 && nearest_m < 0.9 && vehicle.surroundings().walkers().front().position.x_m > 2);
  }
};

const test::Registration<VehicleTest> kVehicleTest;

}  // namespace cairn::sim

#include "vehicle_test.moc"
