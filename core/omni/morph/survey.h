#pragma once

#include "core/common/progress.h"
#include "core/omni/mesh.h"
#include "core/omni/morph/ring.h"
#include "core/omni/view.h"

namespace cairn::omni {

/// All that is slow to work out from the taught views, and so is stored with a model.
struct Survey {
  Mesh mesh;
  /// Of each view, as given or as the images show.
  std::vector<double> headings_rad;
  /// For each link: the view from its middle at heading zero, packed, and its Morph's roughness.
  std::vector<std::vector<int8_t>> middles;
  std::vector<double> roughnesses;
  /// Where the flow puts the horizon, as a share of the height from the top.
  double horizon = 0.5;
  /// Whether headings were given that the images contradict.
  bool overruled_headings = false;

  static Survey of(std::span<const Ring> appearances, std::span<const Viewpoint> places, const Progress& progress);
};

}  // namespace cairn::omni
