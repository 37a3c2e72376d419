#pragma once

#include "core/common/random.h"
#include "core/range/analysis.h"
#include "core/sim/world.h"

// Simulated halls, and a robot to drive through them.
namespace cairn::range {

inline Rig fanOf(int beams, double from_deg, double step_deg) {
  Rig rig{.reach_m = 5};
  for (int beam = 0; beam < beams; ++beam) {
    const double bearing_rad = wrapped(radians(from_deg + beam * step_deg));
    rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
  }
  return rig;
}

inline Rig ringRig() { return fanOf(16, -157.5, 22.5); }
inline Rig laserRig() { return fanOf(181, -90, 1); }

inline constexpr double kDoorM = 1.5;

/// Two metres wide along x, with a deep recess on the left at each door.
inline sim::World hallWith(const std::vector<double>& doors_m) {
  std::vector<Point> corners = {{-20, 1}};
  for (const double x_m : doors_m)
    corners.insert(corners.end(), {{x_m, 1}, {x_m, 4}, {x_m + kDoorM, 4}, {x_m + kDoorM, 1}});
  corners.insert(corners.end(), {{200, 1}, {200, -1}, {-20, -1}});
  sim::World world;
  for (size_t i = 1; i < corners.size(); ++i) world.walls.push_back({corners[i - 1], corners[i]});
  return world;
}

/// Dense enough in doors for any density, and no two alike.
inline sim::World officeHall(uint64_t seed = 3) {
  Random random(seed);
  sim::World world = hallWith({});
  for (int box = 0; box < 60; ++box) {
    const double side = random.chance(0.5) ? 1 : -1;
    const Point from{box * 1.7 + random.uniform(0, 1), side * (1 - 0.5 * std::pow(random.uniform(0.3, 1), 2))};
    const Point to = from + Point{random.uniform(0.6, 1.6), 0};
    world.walls.insert(world.walls.end(), {{{from.x_m, side}, from}, {from, to}, {to, {to.x_m, side}}});
  }
  return world;
}

/// Drives in straight legs and spins, with a centimetre of noise on each range.
struct Trip {
  sim::World world;
  Rig rig;
  Pose pose;
  /// Shrinks the robot and its world.
  double size = 1;
  double dropout_chance = 0;
  double step_m = 0.047;
  /// The bearing that it drives towards.
  double lead_rad = 0;
  RangeLog log = [&] {
    Rig sized = rig;
    sized.reach_m *= size;
    return RangeLog(sized);
  }();
  Random random{1};

  void record() {
    std::vector<float> ranges_m;
    for (const Sensor& sensor : rig.sensors) {
      const double range_m = world.cast(pose.toOuter(sensor.mount)).range_m + random.normal(0.01);
      ranges_m.push_back(random.chance(dropout_chance) ? kNoReading : static_cast<float>(size * range_m));
    }
    log.append(ranges_m, Pose{size * pose.position, pose.heading_rad});
  }
  Trip& drive(double length_m) {
    for (long step = std::lround(std::abs(length_m) / step_m); step > 0; --step) {
      record();
      pose.position = pose.toOuter(std::copysign(step_m, length_m) * unitVector(lead_rad));
    }
    return *this;
  }
  Trip& spin(int angle_deg) {
    for (int step = 0; step < std::abs(angle_deg); step += 3) {
      record();
      pose.heading_rad = wrapped(pose.heading_rad + std::copysign(radians(3), angle_deg));
    }
    return *this;
  }
  /// The x of each landmark, at full size.
  [[nodiscard]] std::vector<double> places(const Settings& settings = {}) const {
    const Analysis analysis = orThrow(analyse(log, {settings}));
    std::vector<double> places_m;
    for (const Landmark& landmark : analysis.landmarks())
      places_m.push_back(log.pose(analysis.recordOf(landmark)).position.x_m / size);
    return places_m;
  }
};

}  // namespace cairn::range
