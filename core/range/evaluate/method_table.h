#pragma once

#include "core/range/evaluate/comparison.h"

namespace cairn::range {

/// A row of consistency figures for each of the paper's predictors with each of its detectors, and one for the robust
/// preset. Each predictor is trained on the runs, and each bound but that of the peaks is set for `density_per_m`.
/// `settings` serve the rows of the preset that they are nearer to; the other preset is taken as it is.
[[nodiscard]] Result<Table> methodTable(const std::vector<Run>& runs, const Passes& passes, const Settings& settings,
                                        double density_per_m, const Progress& progress = {});

}  // namespace cairn::range
