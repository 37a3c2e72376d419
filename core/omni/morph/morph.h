#pragma once

#include "core/omni/morph/travel.h"

namespace cairn::omni {

/// What the optical flow between two neighbouring views says.
struct Morph {
  /// The view from halfway between them, at the mean of their headings once the second is turned back by the guess.
  Ring middle;
  /// What the flow leaves of their difference, as a share of their energy.
  double roughness = 0;
  /// How much further than guessed the second view is turned to the left.
  double turn_rad = 0;
  /// The bearing in `middle` of the travel from the first view to the second.
  double travel_rad = 0;
  /// How far the scene typically moves because of that travel.
  double parallax_rad = 0;
  /// For each row, how fast it moves down where it lies ahead. This is zero at the horizon.
  std::vector<double> sinking_px;

  static Morph between(const Ring& first, const Ring& second, const Travel& guess);
};

}  // namespace cairn::omni
