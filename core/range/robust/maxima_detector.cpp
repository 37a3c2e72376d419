#include <cmath>

#include "core/range/detectors.h"
#include "core/range/robust/fitted.h"

namespace cairn::range {
namespace {

constexpr double kMeanHorizons = 12;
/// The usual error that the running mean starts at is trusted as much as this much travel.
constexpr double kUsualHorizons = 0.5;
constexpr double kFlankHorizons = 0.3;
constexpr double kShadowFades = 2.5;

/// Nothing here aims at a density, so where there are no edges there are no landmarks.
class MaximaDetector {
 public:
  MaximaDetector(const Settings& settings, const Samples& samples)
      : MaximaDetector(settings, Scale(settings.spacing_m, samples.reach_m),
                       settings.predictor == PredictorKind::kLevel && tracesOutlines(settings, samples.channels)) {}

  void operator()(const Samples& samples, const Column<float>& errors, Detection& detection) {
    const size_t first = detection.bounds.size();
    const size_t wait = samples.finished ? 0 : ahead_;
    if (errors.size() <= first + wait) return;
    const auto bounds = detection.bounds.extend(errors.size() - wait - first);
    const auto estimates = detection.estimates.extend(bounds.size());
    // Copies, which the compiler can keep in registers.
    State now = state_;
    const auto least = static_cast<float>(threshold_ * fit_.least);
    const auto factor = static_cast<float>(threshold_ * fit_.factor);
    const auto offset = static_cast<float>(fit_.offset);
    for (size_t i = 0; i < bounds.size(); ++i) {
      const float error = errors[first + i];
      const bool known = !std::isnan(error);
      if (known) {
        if (now.gain > least_gain_) now.gain /= 1 + now.gain;
        now.mean = now.mean * (1 - now.gain) + error * now.gain;
      }
      const float bound = std::max(least, factor * now.recovery * (now.mean + offset));
      estimates[i] = now.mean;
      bounds[i] = bound;
      if (!known) continue;
      if (error > bound && isTop(errors, first + i) && standsOut(errors, first + i, bound)) {
        detection.landmarks.append(placed(samples, errors, first + i, bound));
        now.recovery = 1 / recovered_;
      }
      now.recovery = std::max(now.recovery * recovery_step_, recovered_);
    }
    state_ = now;
  }

 private:
  struct State {
    float mean = 0;
    float gain = 1;
    /// Depends on nothing but the travel since the last landmark, so two runs agree on it once they share one.
    float recovery = 1;
  };

  MaximaDetector(const Settings& settings, const Scale& scale, bool from_outlines)
      : fit_(from_outlines ? kOutlineMaximaFit : kRingMaximaFit),
        threshold_(settings.threshold),
        spacing_m_(settings.spacing_m),
        valley_(scale.wholeSamples(fit_.valley)),
        flank_(scale.wholeSamples(kFlankHorizons)),
        ahead_(scale.detectorWait(from_outlines)),
        delay_(from_outlines ? 0 : medianDelay(settings.median)),
        shadow_(scale.wholeSamples(fit_.back), 1),
        least_gain_(static_cast<float>(1 / scale.samples(kMeanHorizons))),
        recovery_step_(static_cast<float>(std::exp(-fit_.recovery / scale.samples(settings.separation_m)))),
        recovered_(static_cast<float>(std::exp(-fit_.recovery / 2))),
        state_{static_cast<float>(fit_.usual_error), static_cast<float>(1 / scale.samples(kUsualHorizons))} {
    const double fade = scale.samples(fit_.shadow_fade);
    for (size_t age = 1; static_cast<double>(age) < kShadowFades * fade; ++age)
      shadow_.push_back(static_cast<float>(fit_.shadow * std::exp(-static_cast<double>(age) / fade)));
  }

  // Both neighbours must be known: where the curve breaks off, its end is no maximum.
  [[nodiscard]] bool isTop(const Column<float>& errors, size_t at) const {
    if (at <= delay_ || at + 1 >= errors.size()) return false;
    const bool rises = errors[at - 1] < errors[at];
    const bool falls = errors[at + 1] <= errors[at];
    return rises & falls;
  }

  [[nodiscard]] bool standsOut(const Column<float>& errors, size_t at, float bound) const {
    const float error = errors[at];
    bool beaten = false;
    for (size_t age = 1; age <= std::min(at, shadow_.size()); ++age)
      beaten |= errors[at - age] * shadow_[age - 1] >= error;
    for (size_t other = at + 1; other <= std::min(at + ahead_, errors.size() - 1); ++other)
      beaten |= errors[other] * (other > at + flank_ ? static_cast<float>(fit_.ahead_share) : 1) > error;
    float valley = error;
    for (size_t other = at - std::min(at, valley_); other < at; ++other) valley = std::min(valley, errors[other]);
    return !beaten && error - static_cast<float>(fit_.valley_share) * valley > bound;
  }

  // At the top of the parabola through the maximum and its neighbours.
  [[nodiscard]] Landmark placed(const Samples& samples, const Column<float>& errors, size_t at, float bound) const {
    const double rise = errors[at] - errors[at - 1];
    const double fall = errors[at] - errors[at + 1];
    const size_t sample = at - delay_;
    return {sample, samples.distances_m[sample] + spacing_m_ * (rise - fall) / (rise + fall) / 2, errors[at] / bound};
  }

  MaximaFit fit_;
  double threshold_;
  double spacing_m_;
  size_t valley_;
  size_t flank_;
  size_t ahead_;
  size_t delay_;
  /// By age: the share of an earlier error that a maximum must top.
  std::vector<float> shadow_;
  float least_gain_;
  float recovery_step_;
  float recovered_;
  State state_;
};

}  // namespace

Detector maximaDetector(const Settings& settings) {
  // The scale depends on the reach, which comes with the samples.
  return [settings, detector = std::optional<MaximaDetector>()](const Samples& samples, const Column<float>& errors,
                                                                Detection& detection) mutable {
    if (!detector) detector.emplace(settings, samples);
    (*detector)(samples, errors, detection);
  };
}

}  // namespace cairn::range
