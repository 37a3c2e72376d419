#include "core/range/detectors.h"

namespace cairn::range {

const std::vector<DetectorEntry>& allDetectors() {
  static const std::vector<DetectorEntry> kDetectors = {
      {"maxima", "threshold", [](auto& settings, auto*) { return maximaDetector(settings); }},
      {"kalman", "sigmas", [](auto& settings, auto* model) { return kalmanDetector(settings, *model); }, true},
      {"peaks", "peak-floor", [](auto& settings, auto*) { return peakDetector(settings); }},
  };
  return kDetectors;
}

}  // namespace cairn::range
