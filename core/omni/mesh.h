#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/common/geometry.h"

namespace cairn::omni {

/// Two neighbouring places, the lower index first.
struct Link {
  size_t from = 0;
  size_t to = 0;

  [[nodiscard]] size_t otherThan(size_t end) const { return end == from ? to : from; }
  auto operator<=>(const Link&) const = default;
};

using Triangle = std::array<size_t, 3>;

/// Which taught places are neighbours, from their positions alone: a chain along a route, triangles over an area.
struct Mesh {
  /// Sorted. Of several places at one position, the later ones are linked to the first and to nothing else.
  std::vector<Link> links;
  /// Each side is a link.
  std::vector<Triangle> triangles;

  static Mesh of(std::span<const Point> positions);

  /// The index of a link, or the number of links if there is no such link.
  [[nodiscard]] size_t find(size_t one, size_t other) const;
  /// For each of `count` places, the indices of its links.
  [[nodiscard]] std::vector<std::vector<size_t>> linksByPlace(size_t count) const;
};

/// Places within a tenth of a millimetre count as one.
size_t countDistinct(std::span<const Point> positions);

/// The indices of the links that join all that can be joined at the least cost, cheapest first.
std::vector<size_t> spanningLinks(std::span<const Link> links, std::span<const double> costs, size_t places);

}  // namespace cairn::omni
