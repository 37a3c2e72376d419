#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace cairn {

/// NaN where there are too few values to say.
struct Summary {
  size_t count = 0;
  double mean = std::nan("");
  /// Of the sample, with n - 1.
  double deviation = std::nan("");
  double least = std::nan("");
  double most = std::nan("");
};

/// Leaves out NaN.
Summary summarise(std::span<const double> values);

/// The value that `share` of the others lie below, leaving out NaN.
double quantile(std::vector<double> values, double share);

struct TTest {
  size_t pairs = 0;
  double mean_difference = std::nan("");
  double t = std::nan("");
  /// Two-sided.
  double p = std::nan("");
};

/// Student's paired test of whether `a` and `b` have the same mean.
TTest pairedTTest(std::span<const double> a, std::span<const double> b);

}  // namespace cairn
