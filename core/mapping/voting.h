#pragma once

#include "core/mapping/graph.h"

namespace cairn::mapping {

/// The poses that a search looks at.
struct SearchWindow {
  Pose centre;
  double radius_m = 0;
  double turn_rad = 0;
};

/// The likeliest distinct poses of one outline on another, best first. For each heading, every pair of surfels that
/// face the same way votes for the shift that makes them coincide.
std::vector<Pose> votedPoses(const Scan& moved, const Scan& fixed, const SearchWindow& window, size_t most);

}  // namespace cairn::mapping
