#pragma once

#include "core/range/evaluate/passes.h"

namespace cairn::range {

/// A stretch of the new run, by its own distances.
struct Change {
  double from_m = 0;
  double to_m = 0;
  size_t record = 0;
  size_t channel = 0;
  /// At the most changed sample: how much further the range is than the references', and that over the bound.
  float change_m = 0;
  float strength = 0;
};

struct Novelty {
  /// For each sample of the run, how far its most changed channel lies outside what the references saw there.
  /// NaN where no reference went.
  Column<float> differences_m;
  float bound_m = 0;
  std::vector<Change> changes;
};

/// The places where one of the runs differs from all other passes of the same stretch, its own included.
[[nodiscard]] Result<Novelty> findNovelty(const std::vector<Analysis>& runs, const Passes& passes, size_t judged = 0);

Table changeTable(const Analysis& run, const Novelty& novelty);

}  // namespace cairn::range
