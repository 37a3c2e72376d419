#pragma once

#include "core/sim/scene.h"

namespace cairn::sim {

/// A simulated wing of a building, and a way through it.
struct Site {
  /// With the footprints of the boxes among its walls.
  World world;
  Scene scene;
  /// The corners of the way, down the middle of the corridor.
  std::vector<Point> way;

  /// A corridor that turns left and right, with doors, recesses, pillars and boxes where the seed puts them.
  static Site wing(double length_m, uint64_t seed);
  /// A straight corridor with nothing on its walls, and no end in reach.
  static Site bareCorridor(double length_m);

  /// The same site with one box elsewhere: across the corridor and a metre on.
  [[nodiscard]] Site withBoxMoved(size_t box) const;
  [[nodiscard]] Site withBoxAt(const Pose& centre) const;
  /// On the way, facing along it.
  [[nodiscard]] Pose poseAt(double along_m) const;
};

}  // namespace cairn::sim
