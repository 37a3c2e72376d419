#include "core/mapping/reconstruction.h"

#include <algorithm>
#include <map>

#include "core/common/parallel.h"
#include "core/mapping/doubt.h"
#include "core/mapping/links.h"

namespace cairn::mapping {
namespace {

// A link that the solution strains by more than this, as a chi-square, is a mismatch.
constexpr double kMostLinkStrain = 50;
constexpr double kCorroborateWithinM = 50;

}  // namespace

bool Reconstruction::close(const std::vector<Edge>& closures, const Progress& progress) {
  if (closures.empty()) return false;
  for (const Edge& closure : closures) graph.addEdge(closure);
  summary = graph.solve(0, progress);
  for (const Edge& closure : closures) {
    const auto [first, last] = graph.stretchAround(closure.to, kTrackedTogetherM / 2);
    for (size_t node = first; node <= last; ++node) {
      for (const Edge& link : newLinksAt(graph, node)) graph.addEdge(link);
    }
  }
  return true;
}

bool Reconstruction::closeLoopAt(size_t piece, double widening, const Progress& progress) {
  std::erase_if(candidates, [&](const LoopCandidate& old) { return old.piece == piece; });
  const LoopCandidate found = searchForLoop(graph, pieces, piece, widening);
  if (found.edges.empty()) return false;
  std::vector<Edge> closures = found.edges;
  double support = 0;
  std::vector<LoopCandidate> others;
  for (const LoopCandidate& other : candidates) {
    const Edge& own = found.edges.front();
    const bool is_counted = std::any_of(found.edges.begin() + 1, found.edges.end(), [&](const Edge& edge) {
      return graph.travelBetweenM(edge.to, other.edges.front().to) < kTrackedTogetherM;
    });
    if (is_counted || graph.travelBetweenM(own.to, other.edges.front().to) > kCorroborateWithinM ||
        !corroborate(graph, own, other.edges.front())) {
      others.push_back(other);
      continue;
    }
    // Both may have seen some of the same walls.
    support += 0.5 * other.evidence;
    closures.push_back(other.edges.front());
  }
  if (support < found.shortfall) {
    candidates.push_back(found);
    return false;
  }
  candidates = std::move(others);
  return close(closures, progress);
}

bool Reconstruction::join(size_t part, bool is_whole, const Progress& progress) {
  bool has_joined = false;
  for (const Run& other : runs) {
    if (other.first == other.end || graph.partOf(other.first) != other.first || other.first == graph.partOf(part))
      continue;
    has_joined |= close(searchForJoin(graph, pieces, graph.partOf(part), other.first, is_whole, progress), progress);
  }
  return has_joined;
}

void Reconstruction::linkAll(const Progress& progress) {
  const auto found = parallelMap(graph.size(), progress.step(0, 2),
                                 [this](size_t node, const Progress&) { return newLinksAt(graph, node); });
  for (const std::vector<Edge>& links : found) {
    for (const Edge& link : links) graph.addEdge(link);
  }
  summary = graph.solve(0, progress.step(1, 2));
  graph.removeEdges(
      [this](const Edge& edge) { return edge.kind == Edge::Kind::kLink && graph.strainOf(edge) > kMostLinkStrain; });
}

void Reconstruction::complete(const Progress& progress) {
  if (graph.size() == 0) return;
  const Progress waiting = heldAt(progress, 0);
  for (bool has_joined = true; has_joined;) {
    has_joined = false;
    for (const Run& run : runs) {
      if (run.first < run.end && graph.partOf(run.first) == run.first && run.first != mainPart())
        has_joined |= join(run.first, true, waiting);
    }
  }
  linkAll(progress.step(0, 3));
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    const Progress here = heldAt(progress, (1 + static_cast<double>(piece) / static_cast<double>(pieces.size())) / 3);
    here.report(0);
    closeLoopAt(piece, 1, here);
  }
  linkAll(progress.step(2, 3));
  // Where passes still disagree, the tracker has slipped unnoticed, and was surer than it should have been.
  for (const double widening : {2.0, 4.0, 8.0}) {
    bool has_closed = false;
    for (const size_t piece : piecesInConflict(*this)) has_closed |= closeLoopAt(piece, widening, heldAt(progress, 1));
    if (has_closed) linkAll(heldAt(progress, 1));
  }
}

size_t Reconstruction::mainPart() const {
  std::map<size_t, size_t> sizes;
  for (const Run& run : runs) {
    if (run.first < run.end) sizes[graph.partOf(run.first)] += run.end - run.first;
  }
  return std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; })->first;
}

std::vector<Pose> Reconstruction::posesOf(size_t index) const {
  const Run& run = runs[index];
  std::vector<Pose> poses;
  poses.reserve(run.tracked.size());
  for (size_t next = run.first; next < run.end; ++next) {
    const size_t before = std::max(next, run.first + 1) - 1;
    const auto seen_from = [&](size_t node) {
      return graph.pose(node).toOuter(graph.node(node).tracked.toInner(run.tracked[poses.size()]));
    };
    const auto records = static_cast<double>(std::max<size_t>(graph.node(next).record - graph.node(before).record, 1));
    while (poses.size() <= graph.node(next).record) {
      const double share = 1 - static_cast<double>(graph.node(next).record - poses.size()) / records;
      poses.push_back(blended(seen_from(before), seen_from(next), share));
    }
  }
  return poses;
}

}  // namespace cairn::mapping
