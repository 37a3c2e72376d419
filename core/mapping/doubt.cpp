#include "core/mapping/doubt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/common/parallel.h"
#include "core/mapping/links.h"

namespace cairn::mapping {
namespace {

constexpr double kPiecesMeetM = 8;
constexpr size_t kMostComparedPieces = 24;

/// Set between the sound and the ruined plans of five buildings, each with a laser, eleven beams and a ring of nine.
struct DoubtRule {
  static constexpr double kLaserConflictShare = 0.28;
  static constexpr double kSparseConflictShare = 0.55;
  /// Along the surest chain of edges, which overstates the error several times over.
  static constexpr double kLaserSigmaM = 10;
  static constexpr double kSparseSigmaM = 5;
  static constexpr double kStrain = 100;
};

double conflictShareOf(const Reconstruction& built, const Piece& own) {
  const Graph& graph = built.graph;
  std::vector<const Piece*> beside;
  for (const Piece& other : built.pieces) {
    if (length(graph.pose(own.centre).position - graph.pose(other.centre).position) < kPiecesMeetM &&
        graph.partOf(other.centre) == graph.partOf(own.centre) &&
        graph.travelBetweenM(own.centre, other.centre) > kTrackedTogetherM)
      beside.push_back(&other);
  }
  double shared_m = 0;
  double conflict_m = 0;
  for (const Piece* other : matching::evenlyChosen(beside, kMostComparedPieces)) {
    const Agreement agreement =
        own.patch->agreementWith(*other->patch, graph.pose(own.centre).toInner(graph.pose(other->centre)));
    shared_m += agreement.shared_m;
    conflict_m += agreement.conflict_m;
  }
  // A door that was shut on one pass and open on another is no fold.
  constexpr double kBenefitOfDoubtM = 5;
  return conflict_m / (shared_m + conflict_m + kBenefitOfDoubtM);
}

/// Marks the nodes whose place is unsure, as seen from the middle of the part.
void markAdrift(const Graph& graph, size_t part, std::vector<std::optional<Doubt::Cause>>& causes) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  const auto from_an_end = graph.reachFrom(graph.reachFrom(part, kUnbounded).back().node, kUnbounded);
  for (const auto& [node, seen] : graph.reachFrom(from_an_end[from_an_end.size() / 2].node, kUnbounded)) {
    if (seen.sigmaM() > (graph.node(node).is_sparse ? DoubtRule::kSparseSigmaM : DoubtRule::kLaserSigmaM))
      causes[node] = Doubt::Cause::kDrift;
  }
}

}  // namespace

std::vector<size_t> piecesInConflict(const Reconstruction& built) {
  const std::vector<double> shares = parallelMap(
      built.pieces.size(), {}, [&](size_t i, const Progress&) { return conflictShareOf(built, built.pieces[i]); });
  std::vector<size_t> found;
  for (size_t i = 0; i < shares.size(); ++i) {
    const bool is_sparse = built.graph.node(built.pieces[i].centre).is_sparse;
    if (shares[i] > (is_sparse ? DoubtRule::kSparseConflictShare : DoubtRule::kLaserConflictShare)) found.push_back(i);
  }
  return found;
}

std::vector<Doubt> doubtsAbout(const Reconstruction& built) {
  const Graph& graph = built.graph;
  if (graph.size() == 0) return {};
  const size_t part = built.mainPart();
  std::vector<std::optional<Doubt::Cause>> causes(graph.size());
  markAdrift(graph, part, causes);
  for (const Edge& edge : graph.edges()) {
    if (edge.kind == Edge::Kind::kLink || graph.strainOf(edge) < DoubtRule::kStrain) continue;
    const auto [first, last] = graph.stretchAround(edge.to, 2);
    for (size_t node = first; node <= last; ++node) causes[node] = Doubt::Cause::kStrain;
  }
  for (const size_t piece : piecesInConflict(built)) {
    for (size_t node = built.pieces[piece].first; node <= built.pieces[piece].last; ++node) {
      causes[node] = Doubt::Cause::kConflict;
    }
  }
  std::vector<Doubt> doubts;
  for (size_t i = part; i < graph.size(); ++i) {
    if (!causes[i] || graph.partOf(i) != part) continue;
    const Node& node = graph.node(i);
    if (i == 0 || causes[i - 1] != causes[i] || graph.node(i - 1).run != node.run) {
      doubts.push_back({node.run, node.record, node.record, *causes[i]});
    }
    doubts.back().last_record = node.record;
  }
  return doubts;
}

std::string Doubt::text(const std::string& run_name, size_t first_record_in_file) const {
  constexpr std::array kCauses = {"walls stand where another pass saw free space", "the poses had to be forced to fit",
                                  "no loop fixes where this stretch lies"};
  return fmt::format("{}, records {} to {}: {}", run_name, first_record_in_file + first_record,
                     first_record_in_file + last_record, kCauses.at(static_cast<size_t>(cause)));
}

}  // namespace cairn::mapping
