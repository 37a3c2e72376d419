#include "core/sim/corridor_drive.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn::sim {

class CorridorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sonarHearsTheNearestWallInItsBeamAndMissesObliqueOnes() {
    const Surroundings wall(World{.walls = {{{-50, 2}, {50, 2}}}});
    Rig rig = test::leftSonar();
    rig.beam_rad = radians(24);
    const SonarFaults none{.noise_m = 0, .specular_spread_rad = 0, .miss_chance = 0, .cross_talk_chance = 0};
    Random random(1);
    const auto range_at = [&](double heading_deg) {
      return ping(wall, rig, {{}, radians(heading_deg)}, none, random)[0];
    };
    CAIRN_NEAR(range_at(0), 2, 0.002);
    CAIRN_NEAR(range_at(10), 2, 0.01);
    CAIRN_NEAR(range_at(32), 2 / std::cos(radians(20)), 0.002);
    QVERIFY(std::isnan(range_at(60)));
  }

  void theDriverFollowsEachCorridorWhileItsOdometryDrifts() {
    QCOMPARE(builtInWorlds().size(), 8U);
    for (const std::string& name : builtInWorlds()) {
      const World world = orThrow(loadWorld(name));
      CorridorDrive drive(world, orThrow(loadLayout("nomad200")), {.seed = 3});
      const RangeLog& log = drive.finish();
      QVERIFY(log.rig().simulated);
      CAIRN_NEAR(log.lengthM(), world.route_m, 0.5);
      for (const Pose& pose : drive.truePoses()) QVERIFY2(world.clearanceM(pose.position) > 0.3, name.c_str());
      const Point truth = drive.truePoses().front().toInner(drive.truePoses().back().position);
      QVERIFY(length(log.pose(log.size() - 1).position - truth) > 0.005);
    }
  }

  void aSeedGivesOneRun() {
    QVERIFY(test::simulatedRun(1).pose(200) == test::simulatedRun(1).pose(200));
    QVERIFY(test::simulatedRun(1).pose(200) != test::simulatedRun(2).pose(200));
  }
};

const test::Registration<CorridorTest> kCorridorTest;

}  // namespace cairn::sim

#include "corridor_test.moc"
