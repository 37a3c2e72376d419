#pragma once

#include "core/mapping/findings.h"
#include "core/mapping/reconstruction.h"

namespace cairn::mapping {

/// Solves again with the corrections, and looks for the loops that they bring within reach.
Reconstruction corrected(Reconstruction built, const Corrections& corrections, const Progress& progress = {});

/// The tie between two places of a drawing. Each is given to the pass that saw a wall nearest to it, and they to
/// different passes. Throws Error if there are no two such.
Tie tieBetween(const Reconstruction& built, const Pose& graph_frame, Point a, Point b);

}  // namespace cairn::mapping
