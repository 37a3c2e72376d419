#pragma once

#include "core/common/range_log.h"
#include "core/mapping/loop_search.h"

namespace cairn::mapping {

/// For work of unknown length: it can be cancelled, and always reports this share. `progress` must outlive it.
inline Progress heldAt(const Progress& progress, double share) {
  return Progress([&progress, share](double) {
    try {
      progress.report(share);
      return true;
    } catch (const Cancelled&) {
      return false;
    }
  });
}

struct NamedLog {
  std::string name;
  RangeLog log;
};

/// All that is known of some runs in one building. A copy is cheap, and can be corrected without touching the original.
struct Reconstruction {
  struct Run {
    RangeLog log;
    /// The tracker's pose for each record up to the run's last node.
    Column<Pose> tracked;
    /// The width of a beam that explained the readings best.
    double beam_rad = 0;
    /// Its nodes.
    size_t first = 0;
    size_t end = 0;
  };

  std::vector<Run> runs;
  Graph graph;
  std::vector<Piece> pieces;
  /// Too weak to stand alone, and waiting for others that agree.
  std::vector<LoopCandidate> candidates;
  /// Of the last time that the whole graph was solved.
  SolverSummary summary;

  /// Adds the edges that a search found, solves, and links the passes that have so come together. False if none.
  bool close(const std::vector<Edge>& closures, const Progress& progress);
  /// Searches for a piece, and closes its loop if the evidence, with that of other candidates, is enough.
  bool closeLoopAt(size_t piece, double widening, const Progress& progress);
  /// Tries to join one part to each of the others.
  bool join(size_t part, bool is_whole, const Progress& progress);
  /// Links every node that can be linked, and solves.
  void linkAll(const Progress& progress);
  /// When all runs are in: joins them, and searches again for the loops that were missed on the way.
  void complete(const Progress& progress);

  /// The part with the most nodes. There must be a node.
  [[nodiscard]] size_t mainPart() const;
  [[nodiscard]] bool isInMainPart(size_t run) const {
    return runs[run].first < runs[run].end && graph.partOf(runs[run].first) == mainPart();
  }
  /// For each tracked record of a run, in the frame of its part.
  [[nodiscard]] std::vector<Pose> posesOf(size_t run) const;
};

}  // namespace cairn::mapping
