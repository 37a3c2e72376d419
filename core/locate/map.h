#pragma once

#include "core/locate/evidence.h"

namespace cairn::locate {

/// The ground that a robot is sought on. As it stands, it is a plane with one frame, all of which is equally likely.
class Map {
 public:
  virtual ~Map() = default;

  /// For a robot that was near `node` a short step ago.
  [[nodiscard]] virtual size_t nodeNear(const Pose& /*pose*/, size_t node) const { return node; }
  /// Whether a robot at this pose is on the map at all.
  [[nodiscard]] virtual bool holds(size_t /*node*/, const Pose& /*pose*/) const { return true; }
  /// The logarithm of how much less likely than usual a robot is to be here, and to go on being so for each metre.
  struct Prior {
    double at_once = 0;
    double per_m = 0;
  };
  [[nodiscard]] virtual Prior priorOf(size_t /*node*/, const Pose& /*pose*/) const { return {}; }
  /// A pose near one node, in the frame of another. Only across the seam of a loop is that not the same.
  [[nodiscard]] virtual Pose carried(const Pose& pose, size_t /*from*/, size_t /*to*/) const { return pose; }
  /// How far the frame may have drifted between two nodes: poses this far apart may be the same.
  [[nodiscard]] virtual Spread driftBetween(size_t /*one*/, size_t /*other*/) const { return {}; }

  /// A plan that can be read in several ways has a node for each, and a robot may be near any of them.
  [[nodiscard]] virtual size_t layerCount() const { return 1; }

  /// The map is a line, along which a robot without headings only goes back and forth.
  [[nodiscard]] virtual bool isStraight() const { return false; }
  /// The error of the map itself along each axis, which no number of readings averages out.
  [[nodiscard]] virtual double errorM() const { return 0.02; }
  /// The work of searching all of it, as a multiple of that for a floor of offices. Zero if evidence names its
  /// places without any search.
  [[nodiscard]] virtual double searchCost() const { return 0; }
};

}  // namespace cairn::locate
