#pragma once

#include "core/range/analysis.h"

namespace cairn::range {

/// The paper's aim: a landmark about every 2 m.
inline constexpr double kUsualDensityPerM = 0.5;

struct TrainingSet {
  std::vector<Run> runs;
  /// For early stopping. If empty, every second run is held out of learning, or the last quarter of a single one.
  std::vector<Run> validation;
  /// If given, the model's threshold is set for this many landmarks a metre on the runs.
  std::optional<double> density_per_m;
};

/// Trains the perceptron, if the settings use one, and measures the error curve for the Kalman detector.
[[nodiscard]] Result<Model> train(const TrainingSet& set, const Settings& settings, const Progress& progress = {});

struct ThresholdFit {
  Settings settings;
  /// What those settings give, which is not what was wanted if no threshold gives that.
  double density_per_m = 0;
};

/// The threshold that comes nearest to the wanted number of landmarks a metre, over all runs.
[[nodiscard]] Result<ThresholdFit> fitThreshold(const std::vector<Run>& runs, const Method& method,
                                                double density_per_m, const Progress& progress = {});

Table lossTable(const Model& model);

}  // namespace cairn::range
