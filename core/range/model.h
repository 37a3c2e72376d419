#pragma once

#include <memory>

#include "core/common/json.h"
#include "core/range/channels.h"

namespace cairn::range {

/// The mean squared error of a sample, after one pass through the training runs.
struct Epoch {
  double training = 0;
  double validation = 0;

  bool operator==(const Epoch&) const = default;
};

/// What training found, and the settings that it was found under.
struct Model {
  Settings settings;
  std::vector<double> bearings_rad;
  /// Empty unless the predictor is a perceptron.
  std::vector<double> weights;
  /// The error curve over the training runs: its mean and variance start the Kalman filter, and its noise is R.
  double error_mean = 0;
  double error_variance = 0;
  double noise_variance = 0;
  std::vector<Epoch> epochs;
  /// Counted from 1; 0 without a perceptron.
  int best_epoch = 0;
  bool simulated = false;

  /// Fails, with the reason, unless the model serves these channels under these settings.
  [[nodiscard]] Result<void> checkServes(const std::vector<Channel>& channels, const Settings& wanted) const;

  bool operator==(const Model&) const = default;
};

using ModelPointer = std::shared_ptr<const Model>;

[[nodiscard]] Result<Model> loadModel(const Path& path);
[[nodiscard]] Result<void> saveModel(const Model& model, const Path& path);

/// For files that hold models among other things. Reading throws Error.
Model readModel(const JsonReader& json);
JsonWriter writeModel(const Model& model, JsonWriter json = {});

}  // namespace cairn::range
