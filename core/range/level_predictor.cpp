#include <cmath>

#include "core/range/predictors.h"

namespace cairn::range {

Predictor levelPredictor(const Settings& settings, const Samples& /*samples*/) {
  const size_t back = std::max<size_t>(settings.samplesIn(0.3), 1);
  const size_t ahead = std::max<size_t>(settings.samplesIn(0.5), 1);
  return [=](const Samples& samples, Prediction& prediction) {
    for (size_t at = prediction.errors.size(); at + ahead <= samples.size(); ++at) {
      float error = 0;
      float watched_m = std::nanf("");
      if (at < back || !isPredictable(samples, at + ahead - 1, back + ahead - 1)) error = watched_m;
      for (size_t channel = 0; channel < samples.channels.size() && !std::isnan(error); ++channel) {
        const auto level = [&](size_t first, size_t count) {
          float sum = 0;
          for (size_t i = first; i < first + count; ++i) sum += std::min(samples.at(i)[channel], 2.0F);
          return sum / static_cast<float>(count);
        };
        const float rise = std::tanh((level(at, ahead) - level(at - back, back)) / 0.5F);
        error += rise > 0 ? rise : -rise / 2;
        if (channel == prediction.watched_channel) watched_m = level(at - back, back);
      }
      prediction.errors.append(error);
      prediction.watched_m.append(watched_m);
    }
  };
}

}  // namespace cairn::range
