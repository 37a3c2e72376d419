#include "core/omni/mesh.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <boost/polygon/voronoi.hpp>
#include <map>
#include <numeric>

#include "core/common/statistics.h"

namespace cairn::omni {
namespace {

/// Parallel lanes or legs of a route are joined up to this many usual spacings apart.
constexpr double kLongestLinkSpacings = 3.2;
/// A wider corner belongs to a bend in a route, not to an area.
constexpr double kWidestCornerRad = radians(112);

using Site = boost::polygon::point_data<int>;

Link linkOf(size_t one, size_t other) { return {std::min(one, other), std::max(one, other)}; }

/// Whole coordinates make the triangulation exact, even on a straight line or a square grid.
std::vector<Site> sitesOf(std::span<const Point> positions) {
  double reach_m = 0;
  for (const Point position : positions) reach_m = std::max(reach_m, length(position - positions[0]));
  const double step_m = std::max(1e-4, reach_m / 1e9);
  std::vector<Site> sites;
  for (const Point position : positions) {
    const Point steps = (1 / step_m) * (position - positions[0]);
    sites.emplace_back(static_cast<int>(std::lround(steps.x_m)), static_cast<int>(std::lround(steps.y_m)));
  }
  return sites;
}

/// For each site, the first one at its position.
std::vector<size_t> firstsOf(const std::vector<Site>& sites) {
  std::map<Site, size_t> seen;
  std::vector<size_t> firsts;
  firsts.reserve(sites.size());
  for (const Site& site : sites) firsts.push_back(seen.try_emplace(site, firsts.size()).first->second);
  return firsts;
}

void sortLinks(std::vector<Link>& links) {
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());
}

Mesh delaunayOf(const std::vector<Site>& sites, const std::vector<size_t>& firsts) {
  boost::polygon::voronoi_diagram<double> diagram;
  boost::polygon::construct_voronoi(sites.begin(), sites.end(), &diagram);
  const auto place_of = [&](const auto* edge) { return firsts[edge->cell()->source_index()]; };
  Mesh mesh;
  for (const auto& edge : diagram.edges()) mesh.links.push_back(linkOf(place_of(&edge), place_of(edge.twin())));
  sortLinks(mesh.links);
  for (const auto& vertex : diagram.vertices()) {
    const auto* first = vertex.incident_edge();
    for (const auto* edge = first->rot_next(); edge->rot_next() != first; edge = edge->rot_next()) {
      mesh.triangles.push_back({place_of(first), place_of(edge), place_of(edge->rot_next())});
    }
  }
  return mesh;
}

}  // namespace

Mesh Mesh::of(std::span<const Point> positions) {
  const std::vector<Site> sites = sitesOf(positions);
  const std::vector<size_t> firsts = firstsOf(sites);
  const Mesh all = delaunayOf(sites, firsts);
  const auto length_of = [&](Link link) { return length(positions[link.to] - positions[link.from]); };
  std::vector<double> lengths_m(all.links.size());
  std::ranges::transform(all.links, lengths_m.begin(), length_of);

  Mesh mesh;
  std::vector<double> spacings_m;
  for (const size_t index : spanningLinks(all.links, lengths_m, positions.size())) {
    mesh.links.push_back(all.links[index]);
    spacings_m.push_back(lengths_m[index]);
  }
  const double longest_m = kLongestLinkSpacings * quantile(spacings_m, 0.75);

  // A link that faces a wide corner would cut past a place that lies between its ends.
  std::vector<bool> is_bypass(all.links.size() + 1);
  for (const Triangle& triangle : all.triangles) {
    std::array<Link, 3> sides;
    bool is_compact = true;
    for (size_t i = 0; i < 3; ++i) {
      sides[i] = linkOf(triangle[(i + 1) % 3], triangle[(i + 2) % 3]);
      const Point one = positions[sides[i].from] - positions[triangle[i]];
      const Point other = positions[sides[i].to] - positions[triangle[i]];
      const double corner_rad = std::atan2(std::abs(cross(one, other)), dot(one, other));
      if (corner_rad > kPi / 2) is_bypass[all.find(sides[i].from, sides[i].to)] = true;
      is_compact = is_compact && corner_rad < kWidestCornerRad && length_of(sides[i]) <= longest_m;
    }
    if (!is_compact) continue;
    mesh.triangles.push_back(triangle);
    mesh.links.insert(mesh.links.end(), sides.begin(), sides.end());
  }
  for (size_t i = 0; i < all.links.size(); ++i) {
    if (!is_bypass[i] && lengths_m[i] <= longest_m) mesh.links.push_back(all.links[i]);
  }
  for (size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] != i) mesh.links.push_back({firsts[i], i});
  }
  sortLinks(mesh.links);
  return mesh;
}

size_t Mesh::find(size_t one, size_t other) const {
  const auto found = std::ranges::lower_bound(links, linkOf(one, other));
  return found != links.end() && *found == linkOf(one, other) ? static_cast<size_t>(found - links.begin())
                                                              : links.size();
}

std::vector<std::vector<size_t>> Mesh::linksByPlace(size_t count) const {
  std::vector<std::vector<size_t>> by_place(count);
  for (size_t i = 0; i < links.size(); ++i) {
    by_place[links[i].from].push_back(i);
    by_place[links[i].to].push_back(i);
  }
  return by_place;
}

size_t countDistinct(std::span<const Point> positions) {
  const std::vector<size_t> firsts = firstsOf(sitesOf(positions));
  size_t count = 0;
  for (size_t i = 0; i < firsts.size(); ++i) count += firsts[i] == i ? 1 : 0;
  return count;
}

std::vector<size_t> spanningLinks(std::span<const Link> links, std::span<const double> costs, size_t places) {
  std::vector<size_t> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return costs[index]; });
  boost::disjoint_sets_with_storage<> groups(places);
  std::vector<size_t> spanning;
  for (const size_t index : order) {
    if (groups.find_set(links[index].from) == groups.find_set(links[index].to)) continue;
    groups.union_set(links[index].from, links[index].to);
    spanning.push_back(index);
  }
  return spanning;
}

}  // namespace cairn::omni
