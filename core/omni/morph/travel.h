#pragma once

#include <optional>

#include "core/omni/morph/ring.h"

namespace cairn::omni {

/// A first guess at the move between two views, good even where near things shift by tens of degrees.
struct Travel {
  /// How far the second view is turned to the left from the first; a whole number of columns.
  double turn_rad = 0;
  /// The direction of the move, seen from the first view.
  double bearing_rad = 0;
  /// For equal sectors from the left edge on: half the length of the move over the distance to what is seen there.
  std::vector<double> nearness;

  /// Tries every turn, or only the given one, with every direction, letting each sector take its best distance.
  static Travel between(const Ring& first, const Ring& second, std::optional<double> turn_rad = {});

  /// How far to the left something at this bearing moves.
  static double parallaxRad(double from_travel_rad, double nearness);
};

}  // namespace cairn::omni
