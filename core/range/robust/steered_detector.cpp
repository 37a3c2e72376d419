#include <cmath>

#include "core/range/detectors.h"

namespace cairn::range {
namespace {

constexpr double kLandmarksPerHorizon = 0.42;
constexpr double kPeakHorizons = 0.5;
/// A peak must clear the bound by this share of the valley before it. That drops ripples on a plateau of clutter.
constexpr float kValleyShare = 0.38F;
constexpr float kBoundFactor = 0.42F;
constexpr float kBoundOffset = 0.13F;
/// The noise of a bare wall stays below this, however far the bound has been steered down.
constexpr float kLeastBound = 0.03F;
constexpr double kMeanHorizons = 12;
/// The running mean starts at the error of a usual building, trusted as much as this much travel.
constexpr float kUsualError = 0.17F;
constexpr double kUsualHorizons = 0.5;
/// The logarithm of the factor by which a landmark raises the bound, for good and for a while.
constexpr double kSteering = 0.22;
constexpr double kRecoveryPerHorizon = 0.28;
constexpr double kRecoveryHorizons = 2.8;
constexpr float kMostSteering = 4.5F;

class SteeredDetector {
 public:
  SteeredDetector(const Settings& settings, const Samples& samples)
      : SteeredDetector(settings, Scale(settings.spacing_m, samples.reach_m),
                        settings.predictor == PredictorKind::kLevel && tracesOutlines(settings, samples.channels)) {}

  void operator()(const Samples& samples, const Column<float>& errors, Detection& detection) {
    const size_t first = detection.bounds.size();
    if (errors.size() <= first + ahead_) return;
    const auto bounds = detection.bounds.extend(errors.size() - ahead_ - first);
    const auto estimates = detection.estimates.extend(bounds.size());
    // A copy, which the compiler can keep in registers.
    State now = state_;
    for (size_t i = 0; i < bounds.size(); ++i) {
      const float error = errors[first + i];
      const bool known = !std::isnan(error);
      if (known) {
        if (now.gain > least_gain_) now.gain /= 1 + now.gain;
        now.mean = now.mean * (1 - now.gain) + error * now.gain;
      }
      const float bound =
          threshold_ * std::max(kLeastBound, kBoundFactor * now.steering * now.recovery * (now.mean + kBoundOffset));
      estimates[i] = now.mean;
      bounds[i] = bound;
      if (!known) continue;
      if (error > bound && isPeak(errors, first + i) &&
          error - kValleyShare * valleyBefore(errors, first + i) > bound) {
        detection.landmarks.append(placed(samples, errors, first + i, bound));
        now.steering = std::min(now.steering * steering_up_, kMostSteering);
        now.recovery = 1 / recovered_;
      }
      now.steering = std::max(now.steering * steering_down_, 1 / kMostSteering);
      now.recovery = std::max(now.recovery * recovery_down_, recovered_);
    }
    state_ = now;
  }

 private:
  struct State {
    float mean = kUsualError;
    float gain = 1;
    /// Rises with each landmark and falls with travel, so that it rests only at the wanted density.
    float steering = 1;
    /// Depends on nothing but the travel since the last landmark, so two runs agree on it once they share one.
    float recovery = 1;
  };

  SteeredDetector(const Settings& settings, const Scale& scale, bool from_outlines)
      : threshold_(static_cast<float>(settings.threshold)),
        spacing_m_(settings.spacing_m),
        back_(scale.wholeSamples(kPeakHorizons)),
        ahead_(scale.detectorWait(from_outlines)),
        delay_(from_outlines ? 0 : medianDelay(settings.median)),
        least_gain_(static_cast<float>(1 / scale.samples(kMeanHorizons))),
        steering_up_(factor(kSteering)),
        steering_down_(factor(-kSteering * kLandmarksPerHorizon / settings.threshold / scale.samples(1))),
        recovery_down_(factor(-kRecoveryPerHorizon / scale.samples(1))),
        recovered_(factor(-kRecoveryPerHorizon * kRecoveryHorizons / 2)),
        state_{.gain = static_cast<float>(1 / scale.samples(kUsualHorizons))} {}

  static float factor(double logarithm) { return static_cast<float>(std::exp(logarithm)); }

  // Both neighbours must be known: where the curve breaks off, its end is no peak.
  [[nodiscard]] bool isPeak(const Column<float>& errors, size_t at) const {
    const float error = errors[at];
    if (at <= delay_ || !((errors[at - 1] < error) & (errors[at + 1] <= error))) return false;
    bool beaten = false;
    for (size_t other = at - std::min(at, back_); other < at; ++other) beaten |= errors[other] >= error;
    for (size_t other = at + 1; other <= at + ahead_; ++other) beaten |= errors[other] > error;
    return !beaten;
  }

  [[nodiscard]] float valleyBefore(const Column<float>& errors, size_t at) const {
    float valley = errors[at];
    for (size_t other = at - std::min(at, 2 * back_); other < at; ++other) valley = std::min(valley, errors[other]);
    return valley;
  }

  // At the top of the parabola through the peak and its neighbours.
  [[nodiscard]] Landmark placed(const Samples& samples, const Column<float>& errors, size_t at, float bound) const {
    const double rise = errors[at] - errors[at - 1];
    const double fall = errors[at] - errors[at + 1];
    const size_t sample = at - delay_;
    return {sample, samples.distances_m[sample] + spacing_m_ * (rise - fall) / (rise + fall) / 2, errors[at] / bound};
  }

  float threshold_;
  double spacing_m_;
  size_t back_;
  size_t ahead_;
  size_t delay_;
  float least_gain_;
  float steering_up_;
  float steering_down_;
  float recovery_down_;
  float recovered_;
  State state_;
};

}  // namespace

Detector steeredDetector(const Settings& settings) {
  // The scale depends on the reach, which comes with the samples.
  return [settings, detector = std::optional<SteeredDetector>()](const Samples& samples, const Column<float>& errors,
                                                                 Detection& detection) mutable {
    if (!detector) detector.emplace(settings, samples);
    (*detector)(samples, errors, detection);
  };
}

}  // namespace cairn::range
