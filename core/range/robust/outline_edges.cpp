#include "core/range/robust/outline_edges.h"

#include <numeric>

#include "core/range/robust/fitted.h"

namespace cairn::range {

OutlineEdges::OutlineEdges(const Settings& settings, const Scale& scale, const Samples& samples)
    : scale_(scale),
      measure_{static_cast<float>(scale.metres(kOutlineFit.softening)), static_cast<float>(kOutlineFit.half_step),
               static_cast<float>(scale.metres(kOutlineFit.half_distance))},
      fall_weight_(static_cast<float>(settings.falls)),
      bell_(bellWeights(settings.blur * kOutlineFit.blur / Outline::kStripHorizons)) {
  for (const Channel& channel : samples.channels) watched_.at(channel.mount.heading_rad > 0 ? 1 : 0) = true;
}

void OutlineEdges::see(const Samples& samples, size_t sample) {
  if (sample >= samples.size()) return;
  if (samples.motions[sample] == Motion::kJump) views_.clear();
  const Outline& outline = samples.outlines[sample];
  View& view = views_.emplace_back(View{outline.frame.position, unitVector(outline.frame.heading_rad)});
  for (size_t side = 0; side < watched_.size(); ++side) {
    if (watched_[side]) view.sides[side] = edgesOf(outline.widths_m[side]);
  }
  if (views_.size() > scale_.wholeSamples(kOutlineFit.memory)) views_.pop_front();
}

OutlineEdges::Edges OutlineEdges::edgesOf(const Outline::Side& widths_m) const {
  const auto before = static_cast<size_t>(std::lround(kOutlineFit.before / Outline::kStripHorizons));
  const auto after = static_cast<size_t>(std::lround(kOutlineFit.after / Outline::kStripHorizons));
  const auto fade = static_cast<float>(kOutlineFit.fade / Outline::kStripHorizons);
  // Averaging nearness lets a near object outweigh the far wall that shows beside it.
  Outline::Side nearness;
  std::ranges::transform(widths_m, nearness.begin(),
                         [&](float width_m) { return 1 / (width_m + measure_.softening_m); });
  const auto level = [&](size_t first, size_t count) {
    const auto strips = std::span(nearness).subspan(first, count);
    return static_cast<float>(count) / std::accumulate(strips.begin(), strips.end(), 0.0F) - measure_.softening_m;
  };
  const size_t last = Outline::kStrips - after;
  Edges edges;
  for (size_t strip = before; strip <= last; ++strip) {
    const float before_m = level(strip - before, before);
    const float after_m = level(strip, after);
    const float edge = measure_(before_m, after_m) * (after_m > before_m ? 1 : fall_weight_);
    if (std::isnan(edge)) continue;
    edges.weights[strip] = std::min(1.0F, static_cast<float>(std::min(strip - before, last - strip)) / fade);
    edges.weighted[strip] = edges.weights[strip] * edge;
  }
  return {smoothed(edges.weighted), smoothed(edges.weights)};
}

Outline::Side OutlineEdges::smoothed(const Outline::Side& values) const {
  const size_t radius = bell_.size() / 2;
  Outline::Side result{};
  for (size_t tap = 0; tap < bell_.size(); ++tap) {
    for (size_t strip = radius; strip + radius < result.size(); ++strip)
      result[strip] += bell_[tap] * values[strip + tap - radius];
  }
  return result;
}

float OutlineEdges::errorAt(const Samples& samples, size_t sample) const {
  const Outline& outline = samples.outlines[sample];
  const Point along = unitVector(outline.frame.heading_rad);
  const double strips_per_m = 1 / scale_.metres(Outline::kStripHorizons);
  const double doubt = scale_.samples(kOutlineFit.doubt);
  std::array<double, 2> edges{};
  std::array<double, 2> weights{doubt, doubt};
  for (const View& view : views_) {
    // From before a corner, a view looks along other walls.
    if (dot(view.along, along) < std::numbers::sqrt2 / 2) continue;
    const double at = dot(outline.place - view.origin, view.along) * strips_per_m + Outline::kStripsBehind + 0.5;
    if (std::isnan(at) || at < 0 || at >= Outline::kStrips - 1) continue;
    const auto strip = static_cast<size_t>(at);
    const auto share = static_cast<float>(at - static_cast<double>(strip));
    const auto between = [&](const Outline::Side& values) {
      return values[strip] + share * (values[strip + 1] - values[strip]);
    };
    for (size_t side = 0; side < edges.size(); ++side) {
      edges[side] += between(view.sides[side].weighted);
      weights[side] += between(view.sides[side].weights);
    }
  }
  return static_cast<float>(kOutlineFit.gain *
                            (kOutlineFit.right_weight * edges[0] / weights[0] + edges[1] / weights[1]));
}

}  // namespace cairn::range
