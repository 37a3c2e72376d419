#pragma once

#include <span>

#include "core/stereo/eyes.h"

namespace cairn::stereo {

/// Why a place of the left picture is a landmark, or why not.
struct Explanation {
  struct Contribution {
    int map = 0;
    /// Of the weighted sum of all maps in that cell.
    double share = 0;
  };

  /// Moved to the candidate that was meant, if one is near.
  Landmark place;
  /// The largest first; none that is zero.
  std::vector<Contribution> contributions;

  /// A few sentences for the user.
  [[nodiscard]] std::string text() const;
};

/// `tried` are the places that the detector matched. One within `reach_px` of `pixel` is taken to be meant.
Explanation explain(const Eyes& eyes, std::span<const Landmark> tried, const Settings& settings, Spot pixel,
                    double reach_px);

}  // namespace cairn::stereo
