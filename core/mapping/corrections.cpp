#include "core/mapping/corrections.h"

#include <algorithm>

#include "core/common/result.h"
#include "core/mapping/links.h"

namespace cairn::mapping {
namespace {

constexpr double kTiedWithinM = 1.5;

/// The node at or after a record; nothing if the run is shorter now.
std::optional<size_t> nodeAt(const Reconstruction& built, const RunRecord& at) {
  if (at.run >= built.runs.size()) return std::nullopt;
  const Reconstruction::Run& run = built.runs[at.run];
  for (size_t node = run.first; node < run.end; ++node) {
    if (built.graph.node(node).record >= at.record) return node;
  }
  return std::nullopt;
}

/// How far a place is from the nearest thing that each node saw, or from the node itself.
std::vector<double> missesOf(const Reconstruction& built, Point place) {
  const Graph& graph = built.graph;
  const size_t part = built.mainPart();
  std::vector<double> misses_m(graph.size(), 1e9);
  for (size_t i = part; i < graph.size(); ++i) {
    if (graph.partOf(i) != part) continue;
    const Point inner = graph.pose(i).toInner(place);
    double miss_m = length(inner);
    for (const Surfel& surfel : graph.node(i).outline) miss_m = std::min(miss_m, length(surfel.place - inner));
    // Of the nodes that saw it, the nearest knows best where it is.
    misses_m[i] = miss_m + 0.03 * length(inner);
  }
  return misses_m;
}

}  // namespace

Reconstruction corrected(Reconstruction built, const Corrections& corrections, const Progress& progress) {
  if (corrections == Corrections()) return built;
  Graph& graph = built.graph;
  built.candidates.clear();
  for (const auto& [from, to] : corrections.struck) {
    const auto a = nodeAt(built, from);
    const auto b = nodeAt(built, to);
    if (a && b) graph.forbid(*a, *b);
  }
  for (const Tie& tie : corrections.ties) {
    const auto from = nodeAt(built, tie.from);
    const auto to = nodeAt(built, tie.to);
    if (!from || !to || *from == *to) continue;
    const auto in_node = [&](size_t node, const RunRecord& at, Point point) {
      return graph.node(node).tracked.toInner(built.runs[at.run].tracked[at.record].toOuter(point));
    };
    graph.addTie({*from, in_node(*from, tie.from, tie.from_point), *to, in_node(*to, tie.to, tie.to_point)});
  }
  built.summary = graph.solve(0, heldAt(progress, 0));
  built.complete(progress);
  return built;
}

Tie tieBetween(const Reconstruction& built, const Pose& graph_frame, Point a, Point b) {
  const Graph& graph = built.graph;
  const std::vector<double> from_misses_m = missesOf(built, graph_frame.toInner(a));
  const std::vector<double> to_misses_m = missesOf(built, graph_frame.toInner(b));
  std::optional<std::pair<size_t, size_t>> best;
  for (size_t from = 0; from < graph.size(); ++from) {
    for (size_t to = 0; from_misses_m[from] < kTiedWithinM && to < graph.size(); ++to) {
      if (to_misses_m[to] >= kTiedWithinM || graph.travelBetweenM(from, to) < kTrackedTogetherM) continue;
      if (!best || from_misses_m[from] + to_misses_m[to] < from_misses_m[best->first] + to_misses_m[best->second])
        best = {from, to};
    }
  }
  if (!best) throw Error("no two passes saw these places; click the same corner where each of two passes drew it");
  const auto [from, to] = *best;
  return {{graph.node(from).run, graph.node(from).record},
          graph.pose(from).toInner(graph_frame.toInner(a)),
          {graph.node(to).run, graph.node(to).record},
          graph.pose(to).toInner(graph_frame.toInner(b))};
}

}  // namespace cairn::mapping
