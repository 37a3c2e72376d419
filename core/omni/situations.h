#pragma once

#include <span>

#include "core/omni/mesh.h"
#include "core/omni/overlap.h"
#include "core/omni/settings.h"
#include "core/omni/view.h"

namespace cairn::omni {

/// The taught views, in groups that each have their own model of position.
struct Situations {
  /// Each group also holds the views along its border, so that no place lies between two.
  std::vector<std::vector<size_t>> members;
  /// For each view, the group that it chiefly belongs to.
  std::vector<size_t> of_view;
  /// What each group is called: the user's number for it, or else its index.
  std::vector<int> labels;

  static Situations of(std::span<const Viewpoint> places, const Mesh& mesh, const FeatureDistance& distance,
                       const Settings& settings, const Progress& progress);
};

std::vector<Point> positionsOf(std::span<const Viewpoint> places);

/// Whether the places follow one another along a line, straight or not, as the overlap measure needs.
bool isRoute(std::span<const Viewpoint> places, const Mesh& mesh);

}  // namespace cairn::omni
