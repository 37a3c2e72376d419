#include "core/range/predictors.h"

#include <cmath>

namespace cairn::range {
namespace {

// Few enough to stay in the processor's first cache.
constexpr size_t kSamplesAtOnce = 256;

/// Stands where a perceptron would.
class Unchanged {
 public:
  static void restart() {}
  void predict(std::span<const float> ranges_m, float reach_m) {
    outputs_.resize(ranges_m.size());
    scaleRanges(ranges_m, reach_m, outputs_.data());
  }
  [[nodiscard]] std::span<const float> outputs() const { return outputs_; }

 private:
  std::vector<float> outputs_;
};

template <class Network>
class NextSamplePredictor {
 public:
  NextSamplePredictor(const Settings& settings, Network network)
      : network_(std::move(network)), median_(static_cast<size_t>(settings.median)) {}

  void operator()(const Samples& samples, Prediction& prediction) {
    while (prediction.errors.size() < samples.size()) {
      const size_t first = prediction.errors.size();
      const size_t most = std::min(kSamplesAtOnce, samples.size() - first);
      const auto motions = std::span(samples.motions).subspan(first, isPredictable(samples, first, median_) ? most : 0);
      const auto count = static_cast<size_t>(
          std::ranges::find_if(motions, [](Motion motion) { return motion != Motion::kForward; }) - motions.begin());
      if (count > 0) {
        predict(samples, first, count, prediction);
      } else {
        prediction.errors.append(std::nanf(""));
        prediction.watched_m.append(std::nanf(""));
        network_.restart();
      }
    }
  }

 private:
  void predict(const Samples& samples, size_t first, size_t count, Prediction& prediction) {
    const auto reach_m = static_cast<float>(samples.reach_m);
    network_.predict(samples.at(first - 1, count), reach_m);
    const auto outputs = network_.outputs();
    predictionErrors(outputs, samples.at(first, count), reach_m, prediction.errors.extend(count));
    for (size_t at = prediction.watched_channel; float& watched_m : prediction.watched_m.extend(count)) {
      watched_m = outputs[at] * reach_m;
      at += samples.channels.size();
    }
  }

  Network network_;
  size_t median_;
};

}  // namespace

bool isPredictable(const Samples& samples, size_t sample, size_t median) {
  for (size_t age = 0; age < median && age <= sample; ++age) {
    if (samples.motions[sample - age] != Motion::kForward) return false;
  }
  return sample > 0;
}

Predictor perceptronPredictor(const Settings& settings, Perceptron perceptron) {
  return NextSamplePredictor(settings, std::move(perceptron));
}

Predictor currentPredictor(const Settings& settings) { return NextSamplePredictor(settings, Unchanged()); }

}  // namespace cairn::range
