#include "core/range/predictors.h"
#include "core/range/robust/outline_edges.h"
#include "core/range/robust/ring_edges.h"

namespace cairn::range {
namespace {

template <class Edges>
class LevelPredictor {
 public:
  LevelPredictor(const Settings& settings, const Scale& scale, const Samples& samples)
      : scale_(scale),
        edges_(settings, scale, samples),
        wait_(scale.predictorWait(std::is_same_v<Edges, OutlineEdges>)) {}

  void operator()(const Samples& samples, Prediction& prediction) {
    for (size_t sample = prediction.errors.size(); sample < samples.size(); ++sample) {
      const size_t needed = sample + 1 + (looksBack(samples, sample) ? scale_.predictorWait(false) : wait_);
      if (needed > samples.size() && !samples.finished) return;
      for (; seen_ < needed; ++seen_) edges_.see(samples, seen_);
      const Ground ground = samples.courses[sample].ground;
      prediction.errors.append(ground == Ground::kRetraced ? std::nanf("") : edges_.errorAt(samples, sample));
      prediction.watched_m.append(ground == Ground::kOnward ? levelOf(samples, prediction.watched_channel,
                                                                      levelStart(samples, scale_, sample), sample)
                                                            : std::nanf(""));
    }
  }

 private:
  static bool looksBack(const Samples& samples, size_t sample) {
    return !samples.outlines.empty() && samples.outlines[sample].looks_back;
  }

  Scale scale_;
  Edges edges_;
  size_t wait_;
  size_t seen_ = 0;
};

}  // namespace

Predictor levelPredictor(const Settings& settings, const Samples& samples) {
  const Scale scale(settings.spacing_m, samples.reach_m);
  if (tracesOutlines(settings, samples.channels)) return LevelPredictor<OutlineEdges>(settings, scale, samples);
  return LevelPredictor<RingEdges>(settings, scale, samples);
}

}  // namespace cairn::range
