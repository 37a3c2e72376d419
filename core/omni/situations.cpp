#include "core/omni/situations.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace cairn::omni {
namespace {

using Groups = std::vector<std::vector<size_t>>;

/// Halves the places along their longer extent until each part is small enough.
void splitByPosition(std::span<size_t> views, std::span<const Viewpoint> places, size_t largest, Groups& groups) {
  if (views.size() <= largest) {
    groups.emplace_back(views.begin(), views.end());
    return;
  }
  const auto x_of = [&](size_t view) { return places[view].position.x_m; };
  const auto y_of = [&](size_t view) { return places[view].position.y_m; };
  const auto extent = [&](const auto& coordinate) {
    const auto [least, most] = std::ranges::minmax(views, {}, coordinate);
    return coordinate(most) - coordinate(least);
  };
  extent(x_of) >= extent(y_of) ? std::ranges::stable_sort(views, {}, x_of) : std::ranges::stable_sort(views, {}, y_of);
  splitByPosition(views.first(views.size() / 2), places, largest, groups);
  splitByPosition(views.subspan(views.size() / 2), places, largest, groups);
}

/// Gives each link between two groups to the earlier one.
void addBorders(Situations& situations, const Mesh& mesh) {
  for (const Link link : mesh.links) {
    const size_t from = situations.of_view[link.from];
    const size_t to = situations.of_view[link.to];
    if (from != to) situations.members[std::min(from, to)].push_back(from < to ? link.to : link.from);
  }
}

}  // namespace

std::vector<Point> positionsOf(std::span<const Viewpoint> places) {
  std::vector<Point> positions(places.size());
  std::ranges::transform(places, positions.begin(), &Viewpoint::position);
  return positions;
}

bool isRoute(std::span<const Viewpoint> places, const Mesh& mesh) {
  size_t steps = 0;
  for (size_t i = 0; i + 1 < places.size(); ++i) {
    if (mesh.find(i, i + 1) < mesh.links.size() || places[i].position == places[i + 1].position) ++steps;
  }
  return 5 * steps >= 3 * (places.size() - 1) && 2 * mesh.triangles.size() < places.size();
}

Situations Situations::of(std::span<const Viewpoint> places, const Mesh& mesh, const FeatureDistance& distance,
                          const Settings& settings, const Progress& progress) {
  std::vector<size_t> all(places.size());
  std::iota(all.begin(), all.end(), 0);
  const auto largest = static_cast<size_t>(settings.situation_size);
  const bool is_given = std::ranges::all_of(places, [](const Viewpoint& place) { return place.situation.has_value(); });
  const bool is_cut = !is_given && settings.grouping == Grouping::kOverlap && isRoute(places, mesh);

  Situations situations;
  if (is_given) {
    std::map<int, std::vector<size_t>> named;
    for (const size_t view : all) named[*places[view].situation].push_back(view);
    for (const auto& [label, views] : named) {
      situations.labels.push_back(label);
      situations.members.push_back(views);
    }
  } else if (is_cut) {
    const std::vector<size_t> firsts = cutAtOverlap(places.size(), distance, largest, progress);
    for (size_t i = 0; i < firsts.size(); ++i) {
      const size_t end = i + 1 < firsts.size() ? firsts[i + 1] + 1 : places.size();
      const auto stretch = std::span(all).subspan(firsts[i], end - firsts[i]);
      situations.members.emplace_back(stretch.begin(), stretch.end());
    }
  } else {
    splitByPosition(all, places, settings.grouping == Grouping::kOne ? all.size() : largest, situations.members);
  }

  situations.of_view.resize(places.size());
  for (size_t group = 0; group < situations.members.size(); ++group) {
    for (const size_t view : situations.members[group]) situations.of_view[view] = group;
    if (!is_given) situations.labels.push_back(static_cast<int>(group));
  }
  if (!is_cut) addBorders(situations, mesh);
  for (std::vector<size_t>& views : situations.members) {
    std::ranges::sort(views);
    views.erase(std::ranges::unique(views).begin(), views.end());
  }
  return situations;
}

}  // namespace cairn::omni
