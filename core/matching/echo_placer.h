#pragma once

#include <span>
#include <vector>

#include "core/common/rig.h"
#include "core/matching/beams.h"

namespace cairn::matching {

/// Says where in its cone each beam's echo most likely came from. A wide beam reports the nearest thing in it, which on
/// a slanting wall lies at the edge that faces the neighbour with the shorter reading.
class EchoPlacer {
 public:
  /// With a width of zero each echo lies on its beam's axis.
  EchoPlacer(const Rig& rig, double beam_rad);

  /// From right to left, in the robot's frame. Readings without an echo nearer than `reach_m` are left out.
  [[nodiscard]] std::vector<Ray> echoes(std::span<const float> ranges_m, double reach_m) const;
  /// The median angle between neighbouring beams.
  [[nodiscard]] double spacingRad() const;

 private:
  std::vector<Ray> beams_;
  double half_width_rad_;
};

}  // namespace cairn::matching
