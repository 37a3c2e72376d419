#pragma once

#include <span>

#include "core/navigate/floor.h"

namespace cairn::navigate {

struct Goal {
  Point position;
  /// As messages call it.
  std::string name = "the goal";
  /// Where the robot does not fit, it stops at the nearest place within this distance.
  double reach_m = 0.3;

  /// A mark often lies in a doorway or on a wall.
  static Goal ofMark(std::string name, Point position) { return {position, std::move(name), 1}; }
  bool operator==(const Goal&) const = default;
};

/// Places about a lattice step apart.
using Polyline = std::vector<Point>;

double lengthOf(std::span<const Point> line);
/// The same line with its places evenly apart, by at most `step_m`.
Polyline resampled(std::span<const Point> line, double step_m);

struct PathOptions {
  /// Points that are not on the plan.
  std::span<const Point> obstacles;
  /// Off, it gives the shortest path that the robot fits, which grazes every corner.
  bool prefers_room = true;
  /// Off, the goal is only driven through, which needs less room.
  bool stops = true;
};

/// A short, smooth path that keeps away from walls where that costs little. A failure says why there is none.
[[nodiscard]] Result<Polyline> planPath(const Floor& floor, Point from, const Goal& goal,
                                        const PathOptions& options = {});

}  // namespace cairn::navigate
