#include "core/sim/sonar.h"

#include "core/common/range_log.h"

namespace cairn::sim {
namespace {

constexpr int kRaysToEachSide = 3;
constexpr double kSilence = std::numeric_limits<double>::infinity();

double firstEchoM(const World& world, const Pose& sensor, double beam_rad, double specular_rad) {
  const int rays = beam_rad > 0 ? kRaysToEachSide : 0;
  double nearest_m = kSilence;
  for (int ray = -rays; ray <= rays; ++ray) {
    const Hit hit = world.cast({sensor.position, sensor.heading_rad + beam_rad / 2 * ray / kRaysToEachSide});
    if (hit.incidence_rad <= specular_rad) nearest_m = std::min(nearest_m, hit.range_m);
  }
  return nearest_m;
}

}  // namespace

std::vector<float> ping(const World& world, const Rig& rig, const Pose& robot, const SonarFaults& faults,
                        Random& random) {
  const size_t count = rig.sensors.size();
  std::vector<double> echoes_m;
  for (const Sensor& sensor : rig.sensors) {
    // Light scatters back from a wall at any angle.
    const double specular_rad =
        rig.beam_rad > 0 ? faults.specular_rad + random.normal(faults.specular_spread_rad) : kPi;
    const double echo_m = firstEchoM(world, robot.toOuter(sensor.mount), rig.beam_rad, specular_rad);
    echoes_m.push_back(random.chance(faults.miss_chance) ? kSilence : echo_m);
  }
  std::vector<float> ranges_m(count, kNoReading);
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
