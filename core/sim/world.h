#pragma once

#include <string>
#include <vector>

#include "core/common/geometry.h"
#include "core/common/result.h"

namespace cairn::sim {

struct Wall {
  Point from;
  Point to;

  /// Along a ray of unit `direction`; infinite if it passes by.
  [[nodiscard]] double rangeM(Point origin, Point direction) const;
  /// Between such a ray and the wall's normal.
  [[nodiscard]] double incidenceRad(Point direction) const;
  [[nodiscard]] double distanceM(Point place) const;
};

struct NamedPlace {
  std::string name;
  Point position;
};

struct Hit {
  double range_m;
  /// Between the ray and the wall's normal.
  double incidence_rad;
};

/// A floor to drive on, and a straight route along the wall to the right of its start.
struct World {
  std::string title;
  Pose start;
  double route_m = 0;
  std::vector<Wall> walls;
  std::vector<NamedPlace> places;

  /// The nearest wall along a ray; at an infinite range if there is none. For many rays, use Surroundings.
  [[nodiscard]] Hit cast(const Pose& ray) const;
  /// The distance to the nearest wall.
  [[nodiscard]] double clearanceM(Point place) const;
};

std::vector<std::string> builtInWorlds();

/// Whether it names a built-in world or a world file, and not a plan, say.
bool isWorld(const std::string& name_or_path);

/// A built-in world by its name, or a world file.
[[nodiscard]] Result<World> loadWorld(const std::string& name_or_path);

}  // namespace cairn::sim
