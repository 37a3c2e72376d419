#include "core/common/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace cairn {

Summary summarise(std::span<const double> values) {
  Summary summary;
  double mean = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double step = value - mean;
    mean += step / static_cast<double>(++summary.count);
    squares += step * (value - mean);
    summary.least = std::fmin(summary.least, value);
    summary.most = std::fmax(summary.most, value);
  }
  if (summary.count > 0) summary.mean = mean;
  if (summary.count > 1) summary.deviation = std::sqrt(squares / static_cast<double>(summary.count - 1));
  return summary;
}

double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return std::nan("");
  const auto wanted = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), wanted, values.end());
  return *wanted;
}

TTest pairedTTest(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences(std::min(a.size(), b.size()));
  for (size_t i = 0; i < differences.size(); ++i) differences[i] = a[i] - b[i];
  const Summary summary = summarise(differences);
  TTest test{.pairs = summary.count, .mean_difference = summary.mean};
  if (summary.count < 2) return test;
  const auto count = static_cast<double>(summary.count);
  test.t = summary.mean == 0 ? 0 : summary.mean / (summary.deviation / std::sqrt(count));
  test.p = std::isinf(test.t) ? 0 : 2 * boost::math::cdf(boost::math::students_t(count - 1), -std::abs(test.t));
  return test;
}

}  // namespace cairn
