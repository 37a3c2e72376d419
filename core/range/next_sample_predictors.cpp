#include "core/range/predictors.h"

#include <cmath>

namespace cairn::range {
namespace {

/// Stands where a perceptron would.
class Unchanged {
 public:
  static void restart() {}
  void predict(std::span<const float> ranges_m, float reach_m) {
    outputs_.resize(ranges_m.size());
    std::ranges::transform(ranges_m, outputs_.begin(), [=](float range_m) { return range_m / reach_m; });
  }
  [[nodiscard]] std::span<const float> outputs() const { return outputs_; }

 private:
  std::vector<float> outputs_;
};

template <class Network>
Predictor nextSamplePredictor(const Settings& settings, Network network) {
  return
      [network, median = static_cast<size_t>(settings.median)](const Samples& samples, Prediction& prediction) mutable {
        const auto reach_m = static_cast<float>(samples.reach_m);
        const size_t first = prediction.errors.size();
        const auto errors = prediction.errors.extend(samples.size() - first);
        const auto watched_m = prediction.watched_m.extend(errors.size());
        for (size_t i = 0; i < errors.size(); ++i) {
          const auto ranges_m = samples.at(first + i);
          if (isPredictable(samples, first + i, median)) {
            errors[i] = predictionError(network.outputs(), ranges_m, reach_m);
            watched_m[i] = network.outputs()[prediction.watched_channel] * reach_m;
          } else {
            errors[i] = watched_m[i] = std::nanf("");
            network.restart();
          }
          network.predict(ranges_m, reach_m);
        }
      };
}

}  // namespace

bool isPredictable(const Samples& samples, size_t sample, size_t median) {
  for (size_t age = 0; age < median && age <= sample; ++age) {
    if (samples.motions[sample - age] != Motion::kForward) return false;
  }
  return sample > 0;
}

Predictor perceptronPredictor(const Settings& settings, Perceptron perceptron) {
  return nextSamplePredictor(settings, std::move(perceptron));
}

Predictor currentPredictor(const Settings& settings) { return nextSamplePredictor(settings, Unchanged()); }

}  // namespace cairn::range
