#pragma once

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/common/table.h"

namespace cairn::range {

/// Repeats the paper's section 6 in the simulator: 20 runs in each of seven corridors, 10 to train on and 10 to test.
/// Writes the paper's four tables and its t-tests, the runs, and for each corridor a project. Returns Table 3.
[[nodiscard]] Result<Table> runExperiment(const Path& folder, uint64_t seed, const Progress& progress = {});

}  // namespace cairn::range
