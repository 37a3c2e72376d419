#pragma once

#include "core/common/statistics.h"
#include "core/range/evaluate/passes.h"

namespace cairn::range {

struct PairScore {
  /// Of whichever pass has more.
  double landmarks = 0;
  double sum_of_squares = 0;
  double lmc = 0;
  double lmc_chance = 0;
  double one_to_one = 0;
  double one_to_one_chance = 0;
};

/// How consistent a method is over repeated passes: the paper's section 5.
struct Comparison {
  Passes passes;
  /// For each run: its landmarks in all, and a metre.
  std::vector<double> counts;
  std::vector<double> densities;
  /// For each pair of passes.
  std::vector<PairScore> pairs;

  [[nodiscard]] std::vector<double> each(double PairScore::*measure) const;
  /// The mean of the one-to-one measures is over landmarks, so a long pass counts for more than a short one. That of
  /// the paper's measures is over pairs.
  [[nodiscard]] Summary over(double PairScore::*measure) const;
};

/// The landmarks of a pair of passes, in horizons from just before the start of the stretch.
struct PairPlaces {
  std::vector<double> a;
  std::vector<double> b;
  double length = 0;
};
PairPlaces placesOf(const std::vector<Analysis>& runs, const PassPair& pair, double horizon_m);

/// `passes` are those of the same runs, in the same order.
Comparison compare(const std::vector<Analysis>& runs, const Passes& passes, const Progress& progress = {});

/// A row for each measure. With `other`, another method on the same passes, also its mean and the paired t-test.
Table summaryTable(const Comparison& comparison, const Comparison* other = nullptr);
Table pairTable(const Comparison& comparison, const std::vector<Run>& runs);

}  // namespace cairn::range
