#include "core/range/predictors.h"
#include "core/range/robust/outline_edges.h"
#include "core/range/robust/ring_edges.h"

namespace cairn::range {
namespace {

template <class Edges>
class LevelPredictor {
 public:
  LevelPredictor(const Scale& scale, const Samples& samples)
      : scale_(scale), edges_(scale, samples), wait_(scale.predictorWait(std::is_same_v<Edges, OutlineEdges>)) {}

  void operator()(const Samples& samples, Prediction& prediction) {
    for (; seen_ < samples.size(); ++seen_) {
      edges_.see(samples, seen_);
      if (seen_ < wait_) continue;
      const size_t sample = seen_ - wait_;
      const Ground ground = samples.courses[sample].ground;
      prediction.errors.append(ground == Ground::kRetraced ? std::nanf("") : edges_.errorAt(samples, sample));
      prediction.watched_m.append(ground == Ground::kOnward ? levelOf(samples, scale_, prediction.watched_channel,
                                                                      levelStart(samples, scale_, sample), sample)
                                                            : std::nanf(""));
    }
  }

 private:
  Scale scale_;
  Edges edges_;
  size_t wait_;
  size_t seen_ = 0;
};

}  // namespace

Predictor levelPredictor(const Settings& settings, const Samples& samples) {
  const Scale scale(settings.spacing_m, samples.reach_m);
  if (tracesOutlines(settings, samples.channels)) return LevelPredictor<OutlineEdges>(scale, samples);
  return LevelPredictor<RingEdges>(scale, samples);
}

}  // namespace cairn::range
