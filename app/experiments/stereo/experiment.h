#pragma once

#include "app/experiments/stereo/simulation.h"

namespace cairn::stereo {

struct ExperimentPlan {
  sim::StereoHeadSpec head;
  /// Each is furnished and coloured differently.
  int offices = 3;
  int placements = 30;
  uint64_t seed = 1;
  /// Made to every condition's settings before its own changes.
  Values changes;
};

/// The paper's experiment in the simulator. The head is calibrated and the net trained from a guided capture; then each
/// office is scanned under both presets, and under `paper` with each coupling off. Writes the tables, the calibration
/// and a still pair into `folder`, and returns the summary.
[[nodiscard]] Result<Table> runExperiment(const ExperimentPlan& plan, const Path& folder,
                                          const Progress& progress = {});

}  // namespace cairn::stereo
