#include "core/mapping/links.h"

#include <algorithm>

#include "core/mapping/patch.h"
#include "core/matching/scan_matcher.h"

namespace cairn::mapping {
namespace {

constexpr double kLinkWithinM = 3;
constexpr size_t kMostLinkedPasses = 3;

/// A laser sees enough from one place. A few beams must be pooled over some metres.
struct LinkRule {
  double moved_m;
  double fixed_m;
  double least_fitting;
  double least_share;
  /// What no number of surfels improves on.
  double sigma_m;
  double sigma_rad;
};
constexpr LinkRule kLaserLinks{0, 3, 30, 0.35, 0.01, radians(0.15)};
constexpr LinkRule kSparseLinks{2.5, 6, 30, 0.35, 0.04, radians(0.8)};

matching::SurfaceMap pooledAround(const Graph& graph, size_t centre, double travel_m) {
  const auto [first, last] = graph.stretchAround(centre, travel_m);
  matching::SurfaceMap map;
  for (const auto& [node, pose] : trackedAround(graph, centre, first, last)) map.add(node->scan, pose);
  return map;
}

}  // namespace

std::optional<Edge> matchNodes(const Graph& graph, size_t from, size_t to, const UncertainPose& guess) {
  const auto rule_at = [&](size_t index) { return graph.node(index).is_sparse ? kSparseLinks : kLaserLinks; };
  const LinkRule rule = graph.node(from).is_sparse ? kSparseLinks : rule_at(to);
  const Scan scan =
      graph.node(to).is_sparse ? pooledAround(graph, to, rule_at(to).moved_m).surfels() : graph.node(to).scan;
  const UncertainPose prior{guess.pose, guess.covariance + matching::covarianceOf(0.05, radians(1))};
  const matching::Match match = matchScan(scan, pooledAround(graph, from, rule_at(from).fixed_m), prior);
  const bool fits = match.fitting > std::max(rule.least_fitting, rule.least_share * static_cast<double>(scan.size()));
  if (!fits || prior.chiSquareOf(match.pose) > 25) return std::nullopt;
  const Matrix3 floor = matching::covarianceOf(rule.sigma_m, rule.sigma_rad);
  const Matrix3 information = (match.information * floor + Matrix3::eye()).inv() * match.information;
  const Edge edge{from, to, Edge::Kind::kLink, {match.pose, (information + prior.covariance.inv()).inv()}, information};
  return graph.allows(edge) ? std::optional(edge) : std::nullopt;
}

std::vector<Edge> newLinksAt(const Graph& graph, size_t index) {
  std::vector<Graph::Reached> beside = graph.reachFrom(index, (graph.node(index).is_sparse ? 1.5 : 1) * kLinkSigmaM);
  std::erase_if(beside, [&](const Graph::Reached& other) {
    return other.node > index || length(other.seen.pose.position) > kLinkWithinM ||
           graph.travelBetweenM(index, other.node) < kTrackedTogetherM;
  });
  std::ranges::stable_sort(beside, {}, [](const Graph::Reached& other) { return length(other.seen.pose.position); });
  std::vector<size_t> passes;
  for (const size_t edge : graph.edgesAt(index)) {
    const Edge& known = graph.edges()[edge];
    if (known.kind != Edge::Kind::kStep && known.to == index) passes.push_back(known.from);
  }
  std::vector<Edge> links;
  for (const Graph::Reached& other : beside) {
    if (passes.size() >= kMostLinkedPasses) break;
    if (std::ranges::any_of(passes,
                            [&](size_t pass) { return graph.travelBetweenM(pass, other.node) < 2 * kLinkWithinM; }))
      continue;
    passes.push_back(other.node);
    if (const auto link = matchNodes(graph, other.node, index, other.seen.inverse())) links.push_back(*link);
  }
  return links;
}

}  // namespace cairn::mapping
