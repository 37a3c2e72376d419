#pragma once

#include "core/matching/surface_map.h"
#include "core/matching/uncertain_pose.h"

namespace cairn::matching {

struct Match {
  Pose pose;
  /// What the surfels alone say about the pose, in its own frame. Along a bare corridor that is nothing.
  Matrix3 information;
  /// The number of surfels that lie on the map's surfaces, each counted by how closely.
  double fitting = 0;
  bool has_converged = false;
};

/// Moves a scan onto a map's surfaces: point-to-line ICP with a robust loss. `prior` is where it starts, and decides
/// whatever the surfaces leave open. It finds its way from about 0.3 m off.
[[nodiscard]] Match matchScan(const Scan& scan, const SurfaceMap& map, const UncertainPose& prior);

/// As Match::fitting, for a pose that is not moved. Of each `stride` surfels only one is looked at.
[[nodiscard]] double fittingAt(const Scan& scan, const SurfaceMap& map, const Pose& pose, size_t stride = 1);

/// The information that a scan would give if all its flat surfels found their surfaces.
[[nodiscard]] Matrix3 informationIn(const Scan& scan);

}  // namespace cairn::matching
