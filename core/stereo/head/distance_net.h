#pragma once

#include <span>

#include "core/common/least_squares.h"
#include "core/common/table.h"
#include "core/stereo/head/head_model.h"

namespace cairn::stereo {

/// An observation whose true place is known.
struct Sample {
  TargetCoordinates seen;
  Bearing truth;
};

/// The paper's neural net from seven coordinates to direction and distance. It knows nothing of the head's geometry.
/// Each output has a hidden layer of tanh units and a direct linear path. The third output is the parallax, the sine of
/// the angle from the baseline over the distance, which is far smoother in the inputs than the distance is.
class DistanceNet {
 public:
  static constexpr int kInputs = 7;
  static constexpr int kHidden = 10;
  static constexpr int kWeightsPerOutput = kHidden * (kInputs + 2) + kInputs + 1;
  static constexpr size_t kFewestSamples = 100;

  [[nodiscard]] static Result<DistanceNet> train(std::span<const Sample> samples, const Progress& progress = {});
  [[nodiscard]] static Result<DistanceNet> load(const Path& path);
  [[nodiscard]] Result<void> save(const Path& path) const;

  /// Nothing for an observation well outside what it was trained on, or without parallax.
  [[nodiscard]] std::optional<Bearing> locate(const TargetCoordinates& seen) const;
  /// How the training of each output ended. A net that was loaded does not know.
  [[nodiscard]] const std::array<SolverSummary, 3>& fits() const { return fits_; }

 private:
  using Inputs = cv::Vec<double, kInputs>;
  struct Output {
    double scale = 1;
    std::vector<double> weights;
  };

  [[nodiscard]] Inputs whitened(const TargetCoordinates& seen) const;
  void learnWhitening(std::span<const Sample> samples);

  Inputs mean_;
  cv::Matx<double, kInputs, kInputs> whitening_;
  /// The largest size of each whitened input in training.
  Inputs reach_;
  std::array<Output, 3> outputs_;
  std::array<SolverSummary, 3> fits_;
};

Table sampleTable(std::vector<Sample> samples);

/// The net's errors on samples, as `property,value` rows.
Table errorTable(const DistanceNet& net, std::span<const Sample> samples);

}  // namespace cairn::stereo
