#include <cmath>
#include <numeric>

#include "core/range/detectors.h"
#include "core/range/running_median.h"

namespace cairn::range {
namespace {

constexpr double kMeanLengthM = 10;

class PeakDetector {
 public:
  explicit PeakDetector(const Settings& settings)
      : lambda_(static_cast<float>(settings.smoothing)),
        floor_(static_cast<float>(settings.peak_floor)),
        median_(static_cast<size_t>(settings.peak_median)),
        mean_length_(settings.samplesIn(kMeanLengthM)),
        // A lone error stays in the sum for a whole window, and the smoothed curve rises until it leaves.
        delay_(settings.peak_shift ? static_cast<size_t>(settings.integration - 1) + medianDelay(settings.peak_median) +
                                         medianDelay(settings.median)
                                   : 0),
        window_(static_cast<size_t>(settings.integration)) {}

  void operator()(const Samples& samples, const Column<float>& errors, Detection& detection) {
    integrate(errors, detection.integrated);
    extendMedians(detection.integrated, 1, median_, detection.medians);
    const size_t first = detection.smoothed.size();
    const auto smoothed = detection.smoothed.extend(errors.size() - first);
    const auto estimates = detection.estimates.extend(smoothed.size());
    const auto bounds = detection.bounds.extend(smoothed.size());
    for (size_t i = 0; i < smoothed.size(); ++i) {
      const size_t sample = first + i;
      const float before = level_;
      level_ = lambda_ * detection.medians[sample] + (1 - lambda_) * before;  // Eq. 6
      if (rising_ && level_ < before && before > floor_ * mean_ && sample > delay_) {
        const size_t place = sample - 1 - delay_;
        if (!std::isnan(errors[place])) detection.landmarks.append({place, samples.distances_m[place], before / mean_});
      }
      if (level_ != before) rising_ = level_ > before;
      mean_ += (level_ - mean_) / static_cast<float>(std::min(sample + 1, mean_length_));
      smoothed[i] = level_;
      estimates[i] = mean_;
      bounds[i] = floor_ * mean_;
    }
  }

 private:
  // Eq. 5. Where there is no error, the sum stays as it is.
  void integrate(const Column<float>& errors, Column<float>& integrated) {
    size_t sample = integrated.size();
    for (float& sum : integrated.extend(errors.size() - sample)) {
      if (const float error = errors[sample++]; !std::isnan(error)) {
        window_[oldest_] = error;
        oldest_ = oldest_ + 1 == window_.size() ? 0 : oldest_ + 1;
      }
      sum = std::accumulate(window_.begin(), window_.end(), 0.0F);
    }
  }

  float lambda_;
  float floor_;
  size_t median_;
  size_t mean_length_;
  size_t delay_;
  std::vector<float> window_;
  size_t oldest_ = 0;
  float level_ = 0;
  float mean_ = 0;
  bool rising_ = false;
};

}  // namespace

Detector peakDetector(const Settings& settings) { return PeakDetector(settings); }

}  // namespace cairn::range
