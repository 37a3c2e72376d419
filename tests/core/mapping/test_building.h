#pragma once

#include "core/common/random.h"
#include "core/common/range_log.h"
#include "core/sim/world.h"

namespace cairn::mapping {

/// A corridor 2 m wide around a block, with recesses of random sizes in both walls. Its middle line runs from the
/// origin to (width, height).
inline sim::World ringCorridor(double width_m, double height_m, uint64_t seed) {
  Random random(seed);
  sim::World world;
  for (const double out_m : {1.0, -1.0}) {
    const std::vector<Point> corners = {
        {-out_m, -out_m}, {width_m + out_m, -out_m}, {width_m + out_m, height_m + out_m}, {-out_m, height_m + out_m}};
    for (size_t side = 0; side < 4; ++side) {
      const Point along = corners[(side + 1) % 4] - corners[side];
      const Pose wall{corners[side], directionOf(along)};
      std::vector<Point> line = {{0, 0}};
      for (double at_m = random.uniform(1, 3); at_m < length(along) - 2.5; at_m += random.uniform(2, 5)) {
        const double depth_m = -out_m * random.uniform(0.2, 0.7);
        const double end_m = at_m + random.uniform(0.6, 1.5);
        line.insert(line.end(), {{at_m, 0}, {at_m, depth_m}, {end_m, depth_m}, {end_m, 0}});
      }
      line.push_back({length(along), 0});
      for (size_t i = 1; i < line.size(); ++i)
        world.walls.push_back({wall.toOuter(line[i - 1]), wall.toOuter(line[i])});
    }
  }
  return world;
}

inline Rig fanOf(size_t beams, double reach_m) {
  Rig rig{.reach_m = reach_m};
  for (size_t i = 0; i < beams; ++i) {
    const double bearing_rad = kPi * (static_cast<double>(i) / static_cast<double>(beams - 1) - 0.5);
    rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
  }
  return rig;
}

/// True poses along straight legs, with turns on the spot between them.
inline std::vector<Pose> posesAlong(const std::vector<Point>& corners) {
  std::vector<Pose> poses = {{corners[0], directionOf(corners[1] - corners[0])}};
  for (const Point goal : corners) {
    while (length(goal - poses.back().position) > 0.05) {
      const double turn_rad = directionOf(poses.back().toInner(goal));
      const Pose step = std::abs(turn_rad) > 0.1 ? Pose{{}, std::copysign(0.1, turn_rad)} : Pose{{0.08, 0}, turn_rad};
      poses.push_back(poses.back().toOuter(step));
    }
  }
  return poses;
}

inline std::vector<float> readingsAt(const sim::World& world, const Rig& rig, const Pose& pose, Random& random) {
  std::vector<float> ranges_m;
  for (const Sensor& sensor : rig.sensors) {
    ranges_m.push_back(static_cast<float>(world.cast(pose.toOuter(sensor.mount)).range_m + random.normal(0.01)));
  }
  return ranges_m;
}

/// Its odometry starts at zero, runs 3% long and veers by 1.7 degrees a metre.
inline RangeLog logAlong(const sim::World& world, const Rig& rig, const std::vector<Pose>& truth, uint64_t seed = 1) {
  Random random(seed);
  RangeLog log(rig);
  Pose odometry;
  for (size_t i = 0; i < truth.size(); ++i) {
    const Pose step = truth[std::max<size_t>(i, 1) - 1].toInner(truth[i]);
    odometry = odometry.toOuter(
        Pose{1.03 * step.position, step.heading_rad + 0.03 * step.position.x_m + random.normal(0.003)});
    log.append(readingsAt(world, rig, truth[i], random), odometry);
  }
  return log;
}

}  // namespace cairn::mapping
