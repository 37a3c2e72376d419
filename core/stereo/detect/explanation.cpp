#include "core/stereo/detect/explanation.h"

#include "core/common/text.h"
#include "core/stereo/detect/maxima.h"

namespace cairn::stereo {
namespace {

constexpr size_t kFeaturesNamed = 4;

MapCell cellAt(const Plane& plane, Spot pixel) {
  const Spot cell = toCells(pixel);
  return {std::clamp(static_cast<int>(std::lround(cell.x)), 0, plane.width() - 1),
          std::clamp(static_cast<int>(std::lround(cell.y)), 0, plane.height() - 1)};
}

/// For a place that the detector never came to.
Landmark judgeAfresh(const Eyes& eyes, std::span<const Landmark> tried, const Settings& settings, Spot pixel,
                     double reach_px) {
  const GreyPair pair = eyes.greys();
  const MapCell cell = cellAt(eyes.saliency(kLeft), pixel);
  Landmark place{pixel, {MatchStatus::kNoPeak}, eyes.saliency(kLeft)(cell.x, cell.y)};
  MaximaFinder finder;
  finder.find(eyes.saliency(kLeft));
  const auto peak =
      std::ranges::min_element(finder.maxima(), {}, [&](const Maximum& one) { return distance(one.pixel, pixel); });
  if (peak == finder.maxima().end() || distance(peak->pixel, pixel) > reach_px) return place;

  Matcher matcher;
  place.pixel = anchorNear(*pair.left, peak->pixel);
  place.saliency = std::min(peak->saliency, 1.0);
  place.match = matcher.measure(pair, place.pixel, settings);
  if (place.match.accepted()) place.match.status = matcher.verify(pair, place.pixel, place.match);
  if (!place.match.accepted()) return place;
  const double spacing_px = spacingPx(pair.left->width(), pair.left->height(), settings);
  const bool crowded = std::ranges::any_of(tried, [&](const Landmark& other) {
    return other.match.accepted() && crowds(other.pixel, place.pixel, spacing_px);
  });
  place.match.status = crowded ? MatchStatus::kCrowded : MatchStatus::kOutranked;
  return place;
}

}  // namespace

Explanation explain(const Eyes& eyes, std::span<const Landmark> tried, const Settings& settings, Spot pixel,
                    double reach_px) {
  // A landmark within reach is meant before any rejected place.
  const auto nearest = std::ranges::min_element(tried, {}, [&](const Landmark& one) {
    const double apart_px = distance(one.pixel, pixel);
    return apart_px - (one.match.accepted() && apart_px <= reach_px ? reach_px : 0);
  });
  const bool known = nearest != tried.end() && distance(nearest->pixel, pixel) <= reach_px;
  Explanation explanation{known ? *nearest : judgeAfresh(eyes, tried, settings, pixel, reach_px)};

  const MapCell cell = cellAt(eyes.saliency(kLeft), explanation.place.pixel);
  const MapValues values = eyes.maps(kLeft).at(cell.x, cell.y);
  const MapValues weights = mapWeights(settings);
  double total = 0;
  for (size_t map = 0; map < values.size(); ++map) total += weights[map] * values[map];
  for (size_t map = 0; map < values.size(); ++map) {
    if (weights[map] * values[map] > 0)
      explanation.contributions.push_back({static_cast<int>(map), weights[map] * values[map] / total});
  }
  std::ranges::sort(explanation.contributions, std::greater(), &Explanation::Contribution::share);
  return explanation;
}

std::string Explanation::text() const {
  std::string words = fmt::format("The place at ({:.0f}, {:.0f}) {}. Its saliency is {:.0f}% of the peak",
                                  place.pixel.x, place.pixel.y, describe(place.match.status), 100 * place.saliency);
  std::vector<std::string> features;
  for (const auto& [map, share] : std::span(contributions).first(std::min(contributions.size(), kFeaturesNamed))) {
    features.push_back(fmt::format("{} ({:.0f}%)", mapName(map), 100 * share));
  }
  words += features.empty() ? "." : "; its strongest features are " + joined(features) + ".";
  if (place.match.correlation > 0) {
    words += fmt::format(
        " Its best match is at a disparity of {:.2f} px, with a likeness of {:.2f} against {:.2f} for the next.",
        place.match.disparity_px, place.match.correlation, std::max(place.match.rival, 0.0));
  }
  return words;
}

}  // namespace cairn::stereo
