#include <cmath>

#include "core/range/detectors.h"

namespace cairn::range {
namespace {

class KalmanDetector {
 public:
  KalmanDetector(const Settings& settings, const Model& model)
      : settings_(settings),
        noise_(model.noise_variance),
        estimate_(model.error_mean),
        variance_(model.error_variance) {}

  void operator()(const Samples& samples, const Column<float>& errors, Detection& detection) {
    const size_t first = detection.bounds.size();
    const auto bounds = detection.bounds.extend(errors.size() - first);
    const auto estimates = detection.estimates.extend(bounds.size());
    const float* const next = errors.data() + first;
    size_t done = 0;
    for (; done < bounds.size() && !settled_; ++done) {
      predictVariance();
      filter(next + done, estimates.subspan(done, 1), bounds.subspan(done, 1));
      if (!std::isnan(next[done])) updateVariance();
    }
    filter(next + done, estimates.subspan(done), bounds.subspan(done));
    for (size_t i = 0; i < bounds.size(); ++i) {
      if (next[i] > bounds[i]) pick(samples, first + i, next[i] / bounds[i], detection.landmarks);
    }
  }

 private:
  // Eq. 8, arranged so that each step waits least for the last.
  void filter(const float* errors, std::span<float> estimates, std::span<float> bounds) {
    double estimate = estimate_;
    for (size_t i = 0; i < bounds.size(); ++i) {
      estimates[i] = static_cast<float>(estimate);
      bounds[i] = static_cast<float>(estimate + margin_);
      if (!std::isnan(errors[i])) estimate = (1 - gain_) * estimate + gain_ * errors[i];
    }
    estimate_ = estimate;
  }

  void predictVariance() {
    prior_ = variance_ + settings_.process_noise * noise_;
    gain_ = prior_ / (prior_ + noise_);  // Eq. 7
    margin_ =
        settings_.sigmas * std::sqrt(prior_ + (settings_.kalman_spread == KalmanSpread::kMeasurement ? noise_ : 0));
  }

  // The variance does not depend on the errors. With process noise it soon settles, and needs no more work.
  void updateVariance() {
    const double next = prior_ - gain_ * prior_;  // Eq. 9
    settled_ = std::abs(next - variance_) <= 1e-14 * variance_;
    variance_ = next;
  }

  // One doorway passes the bound several times over; the first stands for it.
  void pick(const Samples& samples, size_t reported, float strength, Column<Landmark>& landmarks) const {
    const size_t delay = medianDelay(settings_.median);
    if (reported < delay) return;
    const double distance_m = samples.distances_m[reported - delay];
    if (!landmarks.empty() && distance_m - landmarks.back().distance_m < settings_.dead_zone_m - 1e-9) return;
    landmarks.append({reported - delay, distance_m, strength});
  }

  Settings settings_;
  double noise_;
  double estimate_;
  double variance_;
  double prior_ = 0;
  double gain_ = 0;
  double margin_ = 0;
  bool settled_ = false;
};

}  // namespace

Detector kalmanDetector(const Settings& settings, const Model& model) { return KalmanDetector(settings, model); }

}  // namespace cairn::range
