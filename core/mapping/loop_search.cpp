#include "core/mapping/loop_search.h"

#include <algorithm>
#include <limits>

#include "core/common/parallel.h"
#include "core/mapping/links.h"
#include "core/mapping/voting.h"
#include "core/matching/scan_matcher.h"

namespace cairn::mapping {
namespace {

constexpr double kAnywhere = std::numeric_limits<double>::infinity();
// Paths farther apart than this see too little of the same walls.
constexpr double kOverlapWithinM = 4;
constexpr size_t kProposals = 8;
constexpr size_t kPiecesFollowed = 5;
constexpr size_t kMostJoinSearches = 24;

/// In units of Agreement::evidence(). Chosen on the Intel, ACES, Freiburg 079 and Wean Hall logs, and on a simulated
/// building of look-alike corridors.
struct ClosureRule {
  /// Needed in the smallest window, and more each time that the window holds e times as many poses.
  double least_evidence;
  double evidence_per_log;
  double join_evidence;
  /// For the lead over every other place, times Hypothesis::risk.
  double lead_per_risk;

  static constexpr double kEvidencePerRisk = 0.7;
  static constexpr double kLeastLead = 1.5;
  static constexpr double kLeadShare = 0.1;
  static constexpr double kMostConflictShare = 0.25;
  /// Less for a join, since the run may be of another floor with the same corridors.
  static constexpr double kMostJoinConflictShare = 0.16;
  static constexpr double kLeastForAnEdge = 2;
};
constexpr ClosureRule kLaserClosures{4, 0.4, 12, 0.6};
constexpr ClosureRule kSparseClosures{2.5, 0.15, 9, 1};

/// What a tracker may be off by after a slip that it did not notice.
constexpr double kSlipM = 3;
constexpr double kSlipRad = radians(45);

/// What a search looks in.
struct Haystack {
  Haystack(const Graph& graph, std::vector<size_t> indices)
      : nodes(std::move(indices)), patch([&] {
          std::vector<PlacedNode> placed;
          for (const size_t index : nodes) placed.push_back({&graph.node(index), graph.pose(index)});
          return placed;
        }()) {}

  std::vector<size_t> nodes;
  Patch patch;
};

struct PieceFit {
  const Piece* piece = nullptr;
  Pose pose;
  Agreement agreement;
};

/// A piece at a pose, and the pieces before and after it where they then lie.
struct Hypothesis {
  std::vector<PieceFit> fits;
  double evidence = 0;
  /// What speaks against it before any wall is looked at.
  double handicap = 0;
  /// Grows with the logarithm of how far it would move the run, which is the harm that it does if it is false.
  double risk = 0;

  [[nodiscard]] double score() const { return evidence - handicap; }
};

PieceFit fitPiece(const Piece& piece, const Haystack& haystack, const Pose& start) {
  const Pose pose =
      matchScan(piece.patch->surfels(), haystack.patch.surfaces(), {start, matching::covarianceOf(0.2, radians(3))})
          .pose;
  return {&piece, pose, haystack.patch.agreementWith(*piece.patch, pose)};
}

/// Each piece is fitted anew, since a run drifts. Those that do not overlap are taken, so that no wall counts twice.
Hypothesis follow(const Graph& graph, std::span<const Piece> pieces, const PieceFit& seed, const Haystack& haystack,
                  size_t most_each_way) {
  Hypothesis hypothesis{{seed}, seed.agreement.evidence()};
  for (const ptrdiff_t stride : {-2, 2}) {
    PieceFit last = seed;
    ptrdiff_t index = seed.piece - pieces.data() + stride;
    for (size_t count = 0; count < most_each_way && index >= 0 && index < std::ssize(pieces);
         ++count, index += stride) {
      const Piece& piece = pieces[static_cast<size_t>(index)];
      if (graph.node(piece.centre).run != graph.node(seed.piece->centre).run) break;
      if (std::ranges::binary_search(haystack.nodes, piece.first) ||
          std::ranges::binary_search(haystack.nodes, piece.last))
        break;
      const Pose start = last.pose.toOuter(graph.pose(last.piece->centre).toInner(graph.pose(piece.centre)));
      last = fitPiece(piece, haystack, start);
      // Where the paths part, drift soon makes any verdict worthless.
      const bool has_parted = last.agreement.shared_m + last.agreement.conflict_m < 2;
      if (has_parted) break;
      hypothesis.fits.push_back(last);
      hypothesis.evidence += last.agreement.evidence();
    }
  }
  return hypothesis;
}

std::vector<Hypothesis> hypothesesFor(const Graph& graph, std::span<const Piece> pieces, const Piece& piece,
                                      const Haystack& haystack, const SearchWindow& window, size_t most_each_way) {
  std::vector<PieceFit> seeds;
  double most_evidence = 0;
  for (const Pose& pose : votedPoses(piece.patch->surfels(), haystack.patch.surfels(), window,
                                     window.radius_m > 2 * kSlipM ? 2 * kProposals : kProposals)) {
    seeds.push_back(fitPiece(piece, haystack, pose));
    most_evidence = std::max(most_evidence, seeds.back().agreement.evidence());
  }
  std::vector<Hypothesis> hypotheses;
  for (const PieceFit& seed : seeds) {
    if (seed.agreement.evidence() > 0.3 * most_evidence)
      hypotheses.push_back(follow(graph, pieces, seed, haystack, most_each_way));
  }
  return hypotheses;
}

/// Whether they put the run in different places, judged where they come nearest along it.
bool areRivals(const Graph& graph, const Hypothesis& a, const Hypothesis& b) {
  const PieceFit& own = a.fits.front();
  const PieceFit& other = *std::ranges::min_element(
      b.fits, {}, [&](const PieceFit& fit) { return graph.travelBetweenM(fit.piece->centre, own.piece->centre); });
  const Pose between = graph.pose(other.piece->centre).toInner(graph.pose(own.piece->centre));
  const Pose apart = own.pose.toInner(other.pose.toOuter(between));
  const double way_m = length(between.position);
  return length(apart.position) > 0.4 + 0.1 * way_m || std::abs(apart.heading_rad) > radians(5 + way_m / 2);
}

/// An edge for each piece that fits well, between the two nodes that lie nearest to each other.
std::vector<Edge> edgesOf(const Graph& graph, const Hypothesis& hypothesis, const Haystack& haystack) {
  std::vector<Edge> edges;
  for (const auto& [piece, pose, agreement] : hypothesis.fits) {
    if (agreement.evidence() < ClosureRule::kLeastForAnEdge) continue;
    struct Pair {
      double apart_m;
      size_t from;
      size_t to;
      Pose seen;
    };
    std::vector<Pair> pairs;
    for (size_t to = piece->first; to <= piece->last; ++to) {
      const Pose placed = pose.toOuter(graph.node(piece->centre).tracked.toInner(graph.node(to).tracked));
      const auto apart_m = [&](size_t from) { return length(graph.pose(from).position - placed.position); };
      const size_t from = std::ranges::min(haystack.nodes, {}, apart_m);
      pairs.push_back(
          {apart_m(from) + 0.2 * graph.travelBetweenM(to, piece->centre), from, to, graph.pose(from).toInner(placed)});
    }
    std::ranges::stable_sort(pairs, {}, &Pair::apart_m);
    for (const Pair& pair : pairs) {
      auto edge = matchNodes(graph, pair.from, pair.to, {pair.seen, matching::covarianceOf(0.05, radians(1))});
      if (!edge) continue;
      // The whole piece has fixed what this node alone may leave open.
      edge->information = edge->measured.covariance.inv();
      edge->kind = Edge::Kind::kClosure;
      edges.push_back(*edge);
      break;
    }
  }
  return edges;
}

LoopCandidate clearWinner(const Graph& graph, const std::vector<Hypothesis>& hypotheses, const Haystack& haystack,
                          const ClosureRule& rule, double least_evidence, double most_conflict_share) {
  if (hypotheses.empty()) return {};
  const Hypothesis& best = *std::ranges::max_element(hypotheses, {}, &Hypothesis::score);
  double rival = -kAnywhere;
  for (const Hypothesis& other : hypotheses) {
    if (areRivals(graph, best, other)) rival = std::max(rival, other.score());
  }
  double shared_m = 0;
  double conflict_m = 0;
  for (const PieceFit& fit : best.fits) {
    shared_m += fit.agreement.shared_m;
    conflict_m += fit.agreement.conflict_m;
  }
  const double lead =
      ClosureRule::kLeastLead + ClosureRule::kLeadShare * best.evidence + rule.lead_per_risk * best.risk;
  const bool wins = best.score() >= rival + ClosureRule::kLeastLead && conflict_m < most_conflict_share * shared_m;
  if (!wins) return {};
  return {0, edgesOf(graph, best, haystack), std::min(best.evidence, best.score() - rival),
          std::max(least_evidence, rival + lead) - best.score()};
}

}  // namespace

LoopCandidate searchForLoop(const Graph& graph, std::span<const Piece> pieces, size_t index, double widening) {
  const Piece& piece = pieces[index];
  const Pose& here = graph.pose(piece.centre);
  const double half_m = graph.travelBetweenM(piece.first, piece.last) / 2;
  const bool is_sparse = graph.node(piece.centre).is_sparse;
  SearchWindow window{here};
  if (is_sparse || widening > 1) window = {here, kSlipM, kSlipRad};
  std::vector<size_t> nodes;
  std::vector<Graph::Reached> unsure;
  for (const auto& [other, seen] : graph.reachFrom(piece.centre, kAnywhere)) {
    if (other > piece.first || graph.travelBetweenM(other, piece.first) < kTrackedTogetherM) continue;
    const UncertainPose own = seen.inverse();
    const double sigma_m = widening * own.sigmaM();
    // What is already linked would only vote for staying put.
    if (own.sigmaM() < kLinkSigmaM / 2) continue;
    const double beyond_m = length(seen.pose.position) - 3 * sigma_m;
    if (beyond_m < half_m + 2 * kOverlapWithinM) nodes.push_back(other);
    if (beyond_m > kOverlapWithinM || sigma_m < kLinkSigmaM) continue;
    unsure.push_back({other, own});
    window.radius_m = std::max(window.radius_m, 3 * sigma_m + 0.5);
    window.turn_rad = std::max(window.turn_rad, 3 * widening * own.sigmaRad() + radians(3));
  }
  if (unsure.empty()) return {};
  // The stretches on both sides let the pieces before and after have their say.
  std::vector<bool> is_taken(graph.size());
  for (const size_t other : nodes) is_taken[other] = true;
  for (const Graph::Reached& other : unsure) {
    const auto [first, last] = graph.stretchAround(other.node, 30);
    for (size_t i = first; i <= last && i < piece.first; ++i) {
      is_taken[i] = is_taken[i] || graph.travelBetweenM(i, piece.first) > 40;
    }
  }
  nodes.clear();
  for (size_t i = 0; i < graph.size(); ++i) {
    if (is_taken[i]) nodes.push_back(i);
  }
  const Haystack haystack(graph, std::move(nodes));
  std::vector<Hypothesis> hypotheses = hypothesesFor(graph, pieces, piece, haystack, window, kPiecesFollowed);
  for (Hypothesis& hypothesis : hypotheses) {
    const Pose& pose = hypothesis.fits.front().pose;
    const Graph::Reached& nearest = *std::ranges::min_element(unsure, {}, [&](const Graph::Reached& other) {
      return length(graph.pose(other.node).position - pose.position);
    });
    const UncertainPose expected{
        here, widening * widening * nearest.seen.covariance + matching::covarianceOf(0.2, radians(2))};
    const Pose correction = here.toInner(pose);
    hypothesis.risk = std::log1p(length(correction.position) + 5 * std::abs(correction.heading_rad));
    // The graph's uncertainty has heavy tails.
    hypothesis.handicap = std::log1p(expected.chiSquareOf(pose) / 6) + ClosureRule::kEvidencePerRisk * hypothesis.risk;
  }
  const ClosureRule& rule = is_sparse ? kSparseClosures : kLaserClosures;
  const double poses_in_window = window.radius_m * window.radius_m * window.turn_rad / radians(5);
  LoopCandidate candidate = clearWinner(graph, hypotheses, haystack, rule,
                                        rule.least_evidence + rule.evidence_per_log * std::log1p(poses_in_window),
                                        ClosureRule::kMostConflictShare);
  candidate.piece = index;
  return candidate;
}

bool corroborate(const Graph& graph, const Edge& a, const Edge& b) {
  constexpr double kMostLoopSigmaM = 1.5;
  const auto way = [&](size_t from, size_t to) -> std::optional<UncertainPose> {
    for (const auto& [node, seen] : graph.reachFrom(from, kMostLoopSigmaM)) {
      if (node == to) return seen;
    }
    return std::nullopt;
  };
  const auto out = way(a.to, b.to);
  const auto back = out ? way(b.from, a.from) : std::nullopt;
  return back && a.measured.then(*out).then(b.measured.inverse()).then(*back).chiSquareOf({}) < 6;
}

std::vector<Edge> searchForJoin(const Graph& graph, std::span<const Piece> pieces, size_t moved_part, size_t fixed_part,
                                bool is_whole, const Progress& progress) {
  std::vector<size_t> nodes;
  for (size_t i = fixed_part; i < graph.size(); ++i) {
    if (graph.partOf(i) == fixed_part) nodes.push_back(i);
  }
  const Haystack haystack(graph, std::move(nodes));
  std::vector<const Piece*> sought;
  for (const Piece& piece : pieces) {
    if (graph.partOf(piece.centre) == moved_part) sought.push_back(&piece);
  }
  sought = matching::evenlyChosen(sought, kMostJoinSearches);
  std::vector<Hypothesis> hypotheses;
  for (const auto& found : parallelMap(sought.size(), progress, [&](size_t i, const Progress&) {
         return hypothesesFor(graph, pieces, *sought[i], haystack, {{}, kAnywhere, kPi}, 2 * kPiecesFollowed);
       })) {
    hypotheses.insert(hypotheses.end(), found.begin(), found.end());
  }
  // A run that goes on will tell more, so there is no hurry.
  for (Hypothesis& hypothesis : hypotheses) hypothesis.risk = is_whole ? 0.5 : 5;
  const bool is_sparse = graph.node(moved_part).is_sparse || graph.node(fixed_part).is_sparse;
  const ClosureRule& rule = is_sparse ? kSparseClosures : kLaserClosures;
  const LoopCandidate candidate =
      clearWinner(graph, hypotheses, haystack, rule, rule.join_evidence, ClosureRule::kMostJoinConflictShare);
  return candidate.shortfall <= 0 ? candidate.edges : std::vector<Edge>();
}

}  // namespace cairn::mapping
