#pragma once

#include "core/mapping/findings.h"
#include "core/mapping/reconstruction.h"

namespace cairn::mapping {

/// Those whose walls stand where other passes saw free space.
std::vector<size_t> piecesInConflict(const Reconstruction& built);

/// Of the main part, in the order of runs and records.
std::vector<Doubt> doubtsAbout(const Reconstruction& built);

}  // namespace cairn::mapping
