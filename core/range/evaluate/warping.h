#pragma once

#include "core/common/progress.h"
#include "core/range/evaluate/signatures.h"

// Elastic alignment of two sequences of signatures.
namespace cairn::range {

struct Match {
  size_t a = 0;
  size_t b = 0;
};

/// From one match to the next, either index or both grow by one.
struct Warp {
  std::vector<Match> matches;
  float score = 0;
};

/// In the units of Likeness, for one step.
struct WarpCosts {
  /// Taken from each match's likeness, so that a warp ends where places are only roughly alike.
  float toll = 0;
  /// For a step that only one sequence takes.
  float stretch = 0;
  /// A warp ends where it has fallen this far below its best score.
  float drop = 0;
  float least_score = 0;
};

/// All stretches that are alike, best first, by Smith and Waterman's local alignment. If `least_lag` is above zero,
/// `a` and `b` are one sequence, and each match's `b` is at least that far past its `a`.
std::vector<Warp> localWarps(const Signatures& a, const Signatures& b, const Likeness& likeness, const WarpCosts& costs,
                             size_t least_lag, const Progress& progress);

/// The best warp that keeps within `slack` of a guide, which gives a `b` for each `a` from `first_a` on.
std::vector<Match> warpNear(const Signatures& a, const Signatures& b, const Likeness& likeness, float stretch_cost,
                            size_t first_a, const std::vector<size_t>& guide, size_t slack);

}  // namespace cairn::range
