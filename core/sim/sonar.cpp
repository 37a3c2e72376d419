#include "core/sim/sonar.h"

#include "core/common/range_log.h"

namespace cairn::sim {
namespace {

constexpr int kRaysToEachSide = 3;
constexpr double kSilence = std::numeric_limits<double>::infinity();
constexpr double kInfraredReachM = 0.5;
// An upright edge scatters sound every way, but so weakly that it is heard only from near.
constexpr double kEdgeReachM = 1;
// A wall just past the reach may still be reported, through noise.
constexpr double kPastReachM = 0.1;

double firstEchoM(const Surroundings& world, const Pose& sensor, const Rig& rig, double specular_rad) {
  const int rays = rig.beam_rad > 0 ? kRaysToEachSide : 0;
  double nearest_m = kSilence;
  for (int ray = -rays; ray <= rays; ++ray) {
    const Hit hit = world.cast({sensor.position, sensor.heading_rad + rig.beam_rad / 2 * ray / kRaysToEachSide},
                               rig.reach_m + kPastReachM);
    if (hit.incidence_rad <= specular_rad) nearest_m = std::min(nearest_m, hit.range_m);
  }
  if (rays == 0) return nearest_m;
  for (const Wall& side : world.boxSides()) {
    const Point edge = sensor.toInner(side.from);
    const double range_m = length(edge);
    if (range_m > std::min(nearest_m, kEdgeReachM) || std::abs(directionOf(edge)) > rig.beam_rad / 2) continue;
    const Hit before = world.cast({sensor.position, directionOf(side.from - sensor.position)}, range_m);
    if (before.range_m > range_m - 0.001) nearest_m = range_m;
  }
  return nearest_m;
}

}  // namespace

SonarFaults SonarFaults::of(const Rig& rig) {
  if (rig.reach_m < kInfraredReachM) {
    return {.noise_m = rig.reach_m / 200, .specular_rad = kPi, .miss_chance = 0, .cross_talk_chance = 0};
  }
  return rig.isLaser() ? SonarFaults{.miss_chance = 0, .cross_talk_chance = 0} : SonarFaults();
}

Rig laserRig() {
  Rig rig{.name = "Laser", .reach_m = 12};
  for (int bearing_deg = -135; bearing_deg <= 135; ++bearing_deg) {
    rig.sensors.push_back({nameForBearing(radians(bearing_deg)), {{}, radians(bearing_deg)}});
  }
  return rig;
}

std::vector<float> ping(const Surroundings& world, const Rig& rig, const Pose& robot, const SonarFaults& faults,
                        Random& random) {
  const size_t count = rig.sensors.size();
  std::vector<double> echoes_m;
  for (const Sensor& sensor : rig.sensors) {
    // Light scatters back from a wall at any angle.
    const double specular_rad =
        rig.beam_rad > 0 ? faults.specular_rad + random.normal(faults.specular_spread_rad) : kPi;
    const double echo_m = firstEchoM(world, robot.toOuter(sensor.mount), rig, specular_rad);
    echoes_m.push_back(random.chance(faults.miss_chance) ? kSilence : echo_m);
  }
  std::vector<float> ranges_m(count, kNoEcho);
  for (size_t i = 0; i < count; ++i) {
    double echo_m = echoes_m[i];
    if (random.chance(faults.cross_talk_chance)) {
      echo_m = std::min(echo_m, echoes_m[(i + (random.chance(0.5) ? 1 : count - 1)) % count]);
    }
    const double measured_m = std::round((echo_m + random.normal(faults.noise_m)) * 1000) / 1000;
    if (measured_m < rig.reach_m) ranges_m[i] = static_cast<float>(measured_m);
  }
  return ranges_m;
}

}  // namespace cairn::sim
