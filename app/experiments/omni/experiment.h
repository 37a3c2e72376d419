#pragma once

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/common/table.h"

namespace cairn::omni {

/// Repeats the paper's experiments in the simulator and adds a grid at random headings. The folder gets the image sets,
/// a model of each and the tables. Returns the summary, which is also saved.
[[nodiscard]] Result<Table> runExperiment(const Path& folder, uint64_t seed, const Progress& progress = {});

}  // namespace cairn::omni
