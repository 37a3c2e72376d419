#include "core/omni/morph/survey.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/common/parallel.h"
#include "core/omni/morph/morph.h"
#include "core/omni/situations.h"

namespace cairn::omni {
namespace {

/// A link whose images show a turn this far from that of its headings has been matched wrongly.
constexpr double kTurnToleranceRad = radians(12);
constexpr int kRelaxations = 30;

/// A link's Morph, made after turning its second view back by `guess_rad`. The middle is kept packed.
struct Crossing {
  double guess_rad = 0;
  Morph morph;
  std::vector<int8_t> middle;

  [[nodiscard]] double turnRad() const { return guess_rad + morph.turn_rad; }
  [[nodiscard]] double middleHeadingRad(double from_rad, double to_rad) const {
    return from_rad + wrapped(to_rad - from_rad - guess_rad) / 2;
  }
};

Crossing crossingOf(const Ring& from, const Ring& to, const Travel& guess) {
  Crossing crossing{guess.turn_rad, Morph::between(from, to, guess)};
  crossing.middle = std::exchange(crossing.morph.middle, {}).packed();
  return crossing;
}

/// Chains the turns along the surest links, then spreads what each loop leaves over.
std::vector<double> chainHeadings(const Mesh& mesh, const std::vector<Crossing>& crossings, size_t count) {
  std::vector<double> costs(crossings.size());
  std::ranges::transform(crossings, costs.begin(), [](const Crossing& crossing) { return crossing.morph.roughness; });
  std::vector<bool> is_spanning(crossings.size());
  for (const size_t link : spanningLinks(mesh.links, costs, count)) is_spanning[link] = true;
  const auto links_of = mesh.linksByPlace(count);
  std::vector<double> headings_rad(count, std::nan(""));
  const auto across = [&](size_t link, size_t from) {
    return headings_rad[from] + (mesh.links[link].from == from ? 1 : -1) * crossings[link].turnRad();
  };

  headings_rad[0] = 0;
  for (std::vector<size_t> open{0}; !open.empty();) {
    const size_t view = open.back();
    open.pop_back();
    for (const size_t link : links_of[view]) {
      const size_t next = mesh.links[link].otherThan(view);
      if (!is_spanning[link] || !std::isnan(headings_rad[next])) continue;
      headings_rad[next] = wrapped(across(link, view));
      open.push_back(next);
    }
  }
  for (int pass = 0; pass < kRelaxations; ++pass) {
    for (size_t view = 0; view < count; ++view) {
      double pull = 0;
      double total = 0;
      for (const size_t link : links_of[view]) {
        const double miss_rad = wrapped(across(link, mesh.links[link].otherThan(view)) - headings_rad[view]);
        const double weight = 1 / (costs[link] + 0.02) / (1 + std::pow(miss_rad / radians(5), 2));
        pull += weight * miss_rad;
        total += weight;
      }
      headings_rad[view] += pull / total;
    }
  }
  return headings_rad;
}

/// Turns all headings together, so that the travel seen in the images points the way that the positions do.
void orientByTravel(std::vector<double>& headings_rad, const Mesh& mesh, const std::vector<Crossing>& crossings,
                    std::span<const Viewpoint> places) {
  Point votes;
  for (size_t i = 0; i < crossings.size(); ++i) {
    const auto [from, to] = mesh.links[i];
    const Point travel = places[to].position - places[from].position;
    const Morph& morph = crossings[i].morph;
    const double seen_rad = crossings[i].middleHeadingRad(headings_rad[from], headings_rad[to]) + morph.travel_rad;
    const double weight = length(travel) > 0 ? std::min(morph.parallax_rad, 0.05) / (morph.roughness + 0.05) : 0;
    votes = votes + weight * unitVector(directionOf(travel) - seen_rad);
  }
  for (double& heading_rad : headings_rad) heading_rad = wrapped(heading_rad + directionOf(votes));
}

/// Ahead, what lies above the horizon rises and what lies below it sinks.
double findHorizon(const std::vector<Crossing>& crossings, int height) {
  std::vector<double> risen(static_cast<size_t>(height) + 1);
  for (const Crossing& crossing : crossings) {
    std::ranges::transform(crossing.morph.sinking_px, risen | std::views::drop(1), risen.begin() + 1, std::plus());
  }
  std::partial_sum(risen.begin(), risen.end(), risen.begin());
  return std::clamp(static_cast<double>(std::ranges::min_element(risen) - risen.begin()) / height, 0.15, 0.85);
}

}  // namespace

Survey Survey::of(std::span<const Ring> appearances, std::span<const Viewpoint> places, const Progress& progress) {
  Survey survey{.mesh = Mesh::of(positionsOf(places))};
  const std::vector<Link>& links = survey.mesh.links;
  const Progress slow([&](double share) {
    progress.report(0.9 * share);
    return true;
  });
  std::vector<Crossing> crossings = parallelMap(links.size(), slow, [&](size_t i, const Progress&) {
    const Ring& from = appearances[links[i].from];
    const Ring& to = appearances[links[i].to];
    return crossingOf(from, to, Travel::between(from, to));
  });
  const auto turn_of = [&](size_t i) { return survey.headings_rad[links[i].to] - survey.headings_rad[links[i].from]; };
  const auto agrees = [&](size_t i) {
    return std::abs(wrapped(crossings[i].turnRad() - turn_of(i))) < kTurnToleranceRad;
  };

  if (std::ranges::all_of(places, [](const Viewpoint& place) { return place.heading_rad.has_value(); })) {
    for (const Viewpoint& place : places) survey.headings_rad.push_back(*place.heading_rad);
    size_t agreeing = 0;
    for (size_t i = 0; i < links.size(); ++i) agreeing += agrees(i) ? 1 : 0;
    survey.overruled_headings = 3 * agreeing < links.size();
  }
  const bool is_chained = survey.headings_rad.empty() || survey.overruled_headings;
  if (is_chained) survey.headings_rad = chainHeadings(survey.mesh, crossings, places.size());
  parallelFor(links.size(), progress.step(9, 10), [&](size_t i, const Progress&) {
    const Ring& from = appearances[links[i].from];
    const Ring& to = appearances[links[i].to];
    if (!agrees(i)) crossings[i] = crossingOf(from, to, Travel::between(from, to, turn_of(i)));
  });
  if (is_chained) orientByTravel(survey.headings_rad, survey.mesh, crossings, places);

  const int height = appearances[0].height();
  survey.horizon = findHorizon(crossings, height);
  for (size_t i = 0; i < links.size(); ++i) {
    const double heading_rad =
        crossings[i].middleHeadingRad(survey.headings_rad[links[i].from], survey.headings_rad[links[i].to]);
    const Ring middle = Ring::unpacked(std::exchange(crossings[i].middle, {}), height);
    survey.middles.push_back(middle.turned(-heading_rad * middle.width() / (2 * kPi)).packed());
    survey.roughnesses.push_back(std::clamp(crossings[i].morph.roughness, 0.0, 1.0));
  }
  return survey;
}

}  // namespace cairn::omni
