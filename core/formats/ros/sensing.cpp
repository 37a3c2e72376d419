#include "core/formats/ros/sensing.h"

#include <algorithm>

#include "core/common/reading.h"

namespace cairn::ros {
namespace {

constexpr size_t kMostSonarsInCloud = 128;
constexpr double kOffBeamM = 0.02;
constexpr float kBeyondReach = std::numeric_limits<float>::infinity();

float withinLimits(float range_m, float min_m, float max_m) {
  // Free of branches, so that a whole scan goes through the vector unit.
  const float above_zero_m = range_m > 0 ? range_m : kNoReading;
  const float echo_m = range_m < min_m ? kNoReading : above_zero_m;
  const float reach_m = max_m > 0 ? max_m : kNoReading;
  return range_m >= reach_m ? kBeyondReach : echo_m;
}

// No sensor that is driven in a small unit reaches only so few of it.
void convertLimits(float& min_m, float& max_m, const Scale& unit) {
  constexpr float kFarthestLimitInMetres = 15;
  if (max_m > 0 && max_m < kFarthestLimitInMetres) return;
  min_m = static_cast<float>(unit.of(min_m));
  max_m = static_cast<float>(unit.of(max_m));
}

Point onFloor(const Vector3& point, const Transform& mount) {
  const Vector3 outer = mount.toOuter(point);
  return {outer.x, outer.y};
}

bool liesOnBeams(const PointCloud& cloud, const Transform& mount, const Rig& rig) {
  if (rig.sensors.size() != cloud.points.size()) return false;
  size_t on_beam = 0;
  for (size_t i = 0; i < rig.sensors.size(); ++i) {
    const Point seen = rig.sensors[i].mount.toInner(onFloor(cloud.points[i], mount));
    if (!std::isfinite(seen.x_m)) continue;
    if (seen.x_m < 0 || std::abs(seen.y_m) > kOffBeamM) return false;
    ++on_beam;
  }
  return 2 * on_beam > rig.sensors.size();
}

}  // namespace

float readingOf(const Range& range) { return withinLimits(range.range_m, range.min_m, range.max_m); }

void convertToMetres(Range& range, const Scale& unit) {
  range.range_m = static_cast<float>(unit.of(range.range_m));
  convertLimits(range.min_m, range.max_m, unit);
}

void convertToMetres(LaserScan& scan, const Scale& unit) {
  if (unit.of(1) == 1) return;
  for (float& range_m : scan.ranges_m) range_m = static_cast<float>(unit.of(range_m));
  convertLimits(scan.min_m, scan.max_m, unit);
}

void convertToMetres(PointCloud& cloud, const Scale& unit) {
  for (Vector3& point : cloud.points) point = {unit.of(point.x), unit.of(point.y), unit.of(point.z)};
}

const LaserScan& usualScan(std::span<const LaserScan> scans) {
  std::vector<const LaserScan*> by_size;
  by_size.reserve(scans.size());
  for (const LaserScan& scan : scans) by_size.push_back(&scan);
  std::ranges::stable_sort(by_size, {}, [](const LaserScan* scan) { return scan->ranges_m.size(); });
  return *by_size[by_size.size() / 2];
}

Rig laserRig(const LaserScan& scan, const Transform& mount) {
  if (scan.ranges_m.empty() || scan.ranges_m.size() > kMostSensors) {
    throw Error("a scan has {} beams; 1 to {} are read", scan.ranges_m.size(), kMostSensors);
  }
  if (!std::isfinite(scan.first_rad) || !std::isnormal(scan.step_rad)) throw Error("a scan does not state its angles");
  Rig rig{.name = "Laser"};
  if (scan.max_m > 0) rig.reach_m = scan.max_m;
  for (size_t beam = 0; beam < scan.ranges_m.size(); ++beam) {
    const Pose pose = mount.flat(scan.first_rad + static_cast<double>(beam) * scan.step_rad);
    rig.sensors.push_back({nameForBearing(pose.heading_rad), pose});
  }
  return rig;
}

void readLaser(const LaserScan& scan, const LaserScan& usual, std::span<float> ranges_m) {
  if (scan.first_rad == usual.first_rad && scan.step_rad == usual.step_rad && scan.ranges_m.size() == ranges_m.size()) {
    std::ranges::transform(scan.ranges_m, ranges_m.begin(), [min_m = scan.min_m, max_m = scan.max_m](float range_m) {
      return withinLimits(range_m, min_m, max_m);
    });
    return;
  }
  const auto beams = static_cast<double>(scan.ranges_m.size());
  const double middle_rad = scan.first_rad + (beams - 1) / 2 * scan.step_rad;
  // A coarse scan says nothing about the bearings between its beams.
  const double tolerance = 0.75 * std::abs(double{usual.step_rad} / scan.step_rad);
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    const double bearing_rad = usual.first_rad + static_cast<double>(i) * usual.step_rad;
    const double place = wrapped(bearing_rad - middle_rad) / scan.step_rad + (beams - 1) / 2;
    const double beam = std::floor(place + 0.5);
    ranges_m[i] = beam >= 0 && beam < beams && std::abs(place - beam) < tolerance
                      ? withinLimits(scan.ranges_m[static_cast<size_t>(beam)], scan.min_m, scan.max_m)
                      : kNoReading;
  }
}

Rig cloudRig(const PointCloud& cloud, const Transform& mount) {
  if (cloud.points.empty() || cloud.points.size() > kMostSonarsInCloud) {
    throw Error("a cloud has {} points; a sonar ring has 1 to {}", cloud.points.size(), kMostSonarsInCloud);
  }
  for (const std::string& name : builtInLayouts()) {
    Rig rig = orThrow(loadLayout(name));
    if (liesOnBeams(cloud, mount, rig)) return rig;
  }
  Rig rig{.name = "Sonar ring", .approximate = true};
  const Point origin = mount.flat().position;
  for (const Vector3& point : cloud.points) {
    const Point echo = onFloor(point, mount) - origin;
    if (!(length(echo) > 0)) throw Error("the first cloud does not show where each sonar looks; give a layout");
    rig.sensors.push_back({fmt::format("sonar_{}", rig.sensors.size()), {origin, directionOf(echo)}});
  }
  return rig;
}

void readCloud(const PointCloud& cloud, const Transform& mount, const Rig& rig, std::span<float> ranges_m) {
  // With a point missing, there is no telling whose the others are.
  std::ranges::fill(ranges_m, kNoReading);
  if (cloud.points.size() != ranges_m.size()) return;
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    const Point seen = rig.sensors[i].mount.toInner(onFloor(cloud.points[i], mount));
    // To the millimetre, so that a point at the very reach is not taken for an echo.
    const auto range_m = static_cast<float>(std::round(length(seen) * 1000) / 1000);
    if (seen.x_m > 0) ranges_m[i] = withinLimits(range_m, 0, static_cast<float>(rig.reach_m));
  }
}

}  // namespace cairn::ros
