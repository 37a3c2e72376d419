#pragma once

#include <limits>
#include <string>
#include <vector>

#include "core/common/files.h"
#include "core/common/geometry.h"

namespace cairn {

inline constexpr size_t kMostSensors = 8192;

struct Sensor {
  std::string name;
  /// On the robot. Its heading is the sensor's bearing.
  Pose mount;

  bool operator==(const Sensor&) const = default;
};

/// A robot's range sensors, in the order of their readings. Each beam of a laser is a sensor.
struct Rig {
  std::string name;
  std::vector<Sensor> sensors;
  /// Infinite if unknown.
  double reach_m = std::numeric_limits<double>::infinity();
  /// The full width of a beam; zero if unknown.
  double beam_rad = 0;
  /// The mountings are estimates, not the maker's figures.
  bool approximate = false;
  /// The readings come from the simulator.
  bool simulated = false;

  /// Whether the beams lie so close that they trace the outline of the walls.
  [[nodiscard]] bool isLaser() const;

  bool operator==(const Rig&) const = default;
};

/// The column name that states a bearing, such as range_-22.5deg.
std::string nameForBearing(double bearing_rad);

std::vector<std::string> builtInLayouts();
bool isBuiltInLayout(const std::string& name);

/// The range sensors of a built-in layout, by its name, or of a layout file. sensor_suite.h reads the whole file.
[[nodiscard]] Result<Rig> loadLayout(const std::string& name_or_path);
[[nodiscard]] Result<void> saveLayout(const Rig& rig, const Path& path);

}  // namespace cairn
