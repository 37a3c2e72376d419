#include <cmath>

#include "core/range/detectors.h"

namespace cairn::range {

Detector steeredDetector(const Settings& settings) {
  return [settings, mean = 0.0F, u = 0.0F](const Samples& samples, const Column<float>& errors,
                                           Detection& detection) mutable {
    for (size_t at = detection.bounds.size(); at + 1 < errors.size(); ++at) {
      if (!std::isnan(errors[at])) mean += (errors[at] - mean) / static_cast<float>(std::min<size_t>(at + 1, 100));
      const float bound = static_cast<float>(settings.threshold) * 0.92F * std::exp(u) * (mean + 0.2F);
      bool peak = errors[at] > bound && !(errors[at + 1] > errors[at]);
      for (size_t back = 1; back <= std::min<size_t>(4, at); ++back) peak = peak && !(errors[at - back] >= errors[at]);
      if (peak) detection.landmarks.append({at, samples.distances_m[at], errors[at] / bound});
      u = std::clamp(u + (peak ? 0.1F : 0) - 0.0045F, -1.5F, 1.5F);
      detection.estimates.append(mean);
      detection.bounds.append(bound);
    }
  };
}

}  // namespace cairn::range
