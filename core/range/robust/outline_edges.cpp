#include "core/range/robust/outline_edges.h"

#include <numeric>

namespace cairn::range {
namespace {

constexpr size_t kStripsBefore = 5;
constexpr size_t kStripsAfter = 7;
constexpr double kBlurStrips = 1.7;
constexpr float kFadeStrips = 14;
constexpr double kViewHorizons = 2.3;
constexpr double kOutlineSofteningHorizons = 0.2;
constexpr float kOutlineHalfStep = 0.4F;
constexpr double kOutlineHalfDistanceHorizons = 6;
constexpr float kOutlineFallWeight = 0.53F;
/// Brings the errors to the size of a ring's, so that one bound serves both.
constexpr float kOutlineGain = 1.25F;
/// A place that was seen over less travel than this, as just after a corner, is doubted.
constexpr double kDoubtHorizons = 0.15;

}  // namespace

OutlineEdges::OutlineEdges(const Scale& scale, const Samples& samples)
    : scale_(scale),
      measure_{static_cast<float>(scale.metres(kOutlineSofteningHorizons)), kOutlineHalfStep,
               static_cast<float>(scale.metres(kOutlineHalfDistanceHorizons)), kOutlineFallWeight},
      bell_(bellWeights(kBlurStrips)) {
  for (const Channel& channel : samples.channels) watched_.at(channel.mount.heading_rad > 0 ? 1 : 0) = true;
}

void OutlineEdges::see(const Samples& samples, size_t sample) {
  if (samples.motions[sample] == Motion::kJump) views_.clear();
  const Outline& outline = samples.outlines[sample];
  View view{outline.frame.position, unitVector(outline.frame.heading_rad)};
  for (size_t side = 0; side < watched_.size(); ++side) {
    if (watched_[side]) addSide(outline.widths_m[side], view);
  }
  view.weighted_edges = smoothed(view.weighted_edges);
  view.weights = smoothed(view.weights);
  views_.push_back(view);
  if (views_.size() > scale_.wholeSamples(kViewHorizons)) views_.pop_front();
}

void OutlineEdges::addSide(const Outline::Side& widths_m, View& view) const {
  // Averaging nearness lets a near object outweigh the far wall that shows beside it.
  Outline::Side nearness;
  std::ranges::transform(widths_m, nearness.begin(),
                         [&](float width_m) { return 1 / (width_m + measure_.softening_m); });
  const auto level = [&](size_t first, size_t count) {
    const auto strips = std::span(nearness).subspan(first, count);
    return static_cast<float>(count) / std::accumulate(strips.begin(), strips.end(), 0.0F) - measure_.softening_m;
  };
  const size_t last = Outline::kStrips - kStripsAfter;
  for (size_t strip = kStripsBefore; strip <= last; ++strip) {
    const float edge = measure_(level(strip - kStripsBefore, kStripsBefore), level(strip, kStripsAfter));
    if (std::isnan(edge)) continue;
    const float weight =
        std::min(1.0F, static_cast<float>(std::min(strip - kStripsBefore, last - strip)) / kFadeStrips);
    view.weighted_edges[strip] += weight * edge;
    view.weights[strip] += weight;
  }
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
  double edges = 0;
  double weights = 2 * scale_.samples(kDoubtHorizons);
  for (const View& view : views_) {
    // From before a corner, a view looks along other walls.
    if (dot(view.along, along) < std::numbers::sqrt2 / 2) continue;
    const double at = dot(outline.place - view.origin, view.along) * strips_per_m + Outline::kStripsBehind + 0.5;
    if (std::isnan(at) || at < 0 || at >= Outline::kStrips - 1) continue;
    const auto strip = static_cast<size_t>(at);
    const auto share = static_cast<float>(at - static_cast<double>(strip));
    edges += std::lerp(view.weighted_edges[strip], view.weighted_edges[strip + 1], share);
    weights += std::lerp(view.weights[strip], view.weights[strip + 1], share);
  }
  return kOutlineGain * static_cast<float>(edges / weights);
}

}  // namespace cairn::range
