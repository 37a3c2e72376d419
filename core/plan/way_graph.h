#pragma once

#include <set>

#include "core/plan/mark.h"
#include "core/plan/occupancy.h"

namespace cairn::plan {

/// The ways that a robot has driven on a plan, and the named places along them. No edge crosses a wall.
struct WayGraph {
  struct Node {
    Point place;
    /// A mark's.
    std::string name;
  };
  struct Stop {
    std::string name;
    /// Facing as a run that came by did, or else towards the next stop.
    Pose pose;
  };

  std::vector<Node> nodes;
  /// Each can be driven both ways. The lower index comes first.
  std::set<std::pair<size_t, size_t>> edges;
  /// The marks that have names and are not rejected.
  std::vector<Stop> stops;

  static WayGraph of(const Grid& grid, const std::vector<Mark>& marks, const std::vector<PlacedPath>& paths);
};

}  // namespace cairn::plan
