#pragma once

#include <memory>

#include "core/mapping/patch.h"

namespace cairn::mapping {

/// Some metres of a run, taken as rigid. Consecutive pieces overlap by half.
struct Piece {
  size_t first = 0;
  size_t centre = 0;
  size_t last = 0;
  /// In the frame of its centre.
  std::shared_ptr<const Patch> patch;
};

/// The place that fits a piece best, when no other comes close.
struct LoopCandidate {
  size_t piece = 0;
  /// None if there is no such place.
  std::vector<Edge> edges;
  /// What the walls say for it and for no other place, and how much more they would have to say for it to stand alone.
  double evidence = 0;
  double shortfall = 0;
};

/// Looks for a piece among the earlier nodes of its part whose place, as seen from it, is unsure. The pieces around it
/// have their say too. `widening` multiplies the graph's uncertainty.
LoopCandidate searchForLoop(const Graph& graph, std::span<const Piece> pieces, size_t piece, double widening = 1);

/// Whether the loop through both closures, and the graph between their ends, comes back to where it began.
bool corroborate(const Graph& graph, const Edge& a, const Edge& b);

/// Looks for one part anywhere in another, with the same care. Parts are named by their first nodes.
std::vector<Edge> searchForJoin(const Graph& graph, std::span<const Piece> pieces, size_t moved_part, size_t fixed_part,
                                bool is_whole, const Progress& progress);

}  // namespace cairn::mapping
