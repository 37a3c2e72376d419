#pragma once

#include "core/common/statistics.h"
#include "core/range/analysis.h"

namespace cairn::range {

struct PairScore {
  size_t a = 0;
  size_t b = 0;
  double sum_of_squares = 0;
  double lmc = 0;
  double lmc_chance = 0;
  double one_to_one = 0;
  double one_to_one_chance = 0;
};

/// How consistent a method is over runs of one route: the paper's section 5.
struct Comparison {
  /// For each run: how far along the first run it starts, and its landmarks in all and a metre.
  std::vector<double> starts_m;
  std::vector<double> counts;
  std::vector<double> densities;
  /// Each run with each later one.
  std::vector<PairScore> pairs;

  [[nodiscard]] std::vector<double> each(double PairScore::*measure) const;
  [[nodiscard]] Summary over(double PairScore::*measure) const { return summarise(each(measure)); }
};

/// Whether both have the same channels and spacing, as comparing needs.
bool areComparable(const Analysis& a, const Analysis& b);
[[nodiscard]] Result<void> checkComparable(const std::vector<Analysis>& runs);

[[nodiscard]] Result<Comparison> compare(const std::vector<Analysis>& runs, const Progress& progress = {});

/// A row for each measure. With `other`, another method on the same runs, also its mean and the paired t-test.
Table summaryTable(const Comparison& comparison, const Comparison* other = nullptr);
Table pairTable(const Comparison& comparison, const std::vector<std::string>& names);

}  // namespace cairn::range
