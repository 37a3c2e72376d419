#pragma once

#include "core/matching/beams.h"
#include "core/route/chain.h"

namespace cairn::route {

/// What the taught sensors heard about one place, in the robot's frame there. Unlike a map of walls, the pulses
/// themselves know which slanting walls answer and which do not.
class TaughtPulses {
 public:
  /// `beams` are those of the route's rig.
  TaughtPulses(const Chain& chain, const matching::Beams& beams, size_t node, const Pose& robot);

  /// From 0 if a taught pulse along nearly the same line ended within `tolerance_m` of this one's range, to 1 if many
  /// went that way and none did.
  [[nodiscard]] double strangenessOf(const matching::Ray& ray, double tolerance_m) const;

 private:
  std::vector<matching::Ray> pulses_;
};

}  // namespace cairn::route
