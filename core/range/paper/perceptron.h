#pragma once

#include "core/range/stages.h"

namespace cairn::range {

/// The paper's single-layer network, which predicts each channel's next range (eq. 1 to 3). Ranges are divided by
/// the reach. Its inputs are the current sample, then `history` earlier samples (lagged) or earlier outputs
/// (recurrent), then a bias of -1. An output is fed only by its own channel and those ahead of it on its side.
class Perceptron {
 public:
  /// With zero weights.
  Perceptron(const std::vector<Channel>& channels, const Settings& settings);

  [[nodiscard]] size_t inputCount() const { return (1 + history_) * channels_ + 1; }
  [[nodiscard]] bool isConnected(size_t output, size_t input) const { return wiring_[input * stride_ + output] != 0; }
  /// Output by output, a weight for each input.
  [[nodiscard]] std::vector<double> weights() const;
  void setWeights(std::span<const double> weights);

  /// Forgets what came before: the next sample stands in for the whole history.
  void restart() { fresh_ = true; }
  /// Takes one or more samples in a row, and predicts the next for each.
  void predict(std::span<const float> ranges_m, float reach_m);
  [[nodiscard]] std::span<const float> outputs() const {
    return std::span(outputs_).subspan(history_ * channels_, rows_ * channels_);
  }
  /// Eq. 3, for the first of the latest outputs.
  void learn(std::span<const float> next_m, float reach_m, float rate);

 private:
  size_t channels_;
  /// The number of outputs, rounded up to whole vectors.
  size_t stride_;
  size_t history_;
  bool recurrent_;
  bool fresh_ = true;
  /// Input by input, a value for each output.
  std::vector<float> weights_;
  std::vector<float> wiring_;
  /// A row of channels for each sample: `history_` earlier ones, then the latest `rows_`.
  std::vector<float> inputs_;
  std::vector<float> outputs_;
  size_t rows_ = 0;
};

/// Ranges as a network takes them.
void scaleRanges(std::span<const float> ranges_m, float reach_m, float* scaled);

/// Eq. 4, for each sample in a row: the squared distance of a network's outputs from the sample that followed.
void predictionErrors(std::span<const float> outputs, std::span<const float> next_m, float reach_m,
                      std::span<float> errors);

}  // namespace cairn::range
