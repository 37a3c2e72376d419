#include "core/range/running_median.h"

#include <array>

namespace cairn::range {

// Many windows are sorted side by side and without branches, which the compiler turns into vector instructions.
void extendMedians(const Column<float>& values, size_t stride, size_t window, Column<float>& medians) {
  constexpr size_t kLanes = 64;
  std::array<std::array<float, kLanes>, kWidestMedian> rows{};
  const size_t middle = (window - 1) / 2;
  while (medians.size() < values.size()) {
    const size_t first = medians.size();
    const size_t lanes = std::min(kLanes, values.size() - first);
    for (size_t age = 0; age < window; ++age) {
      for (size_t i = first; i < first + lanes; ++i) {
        rows[age][i - first] = values[i >= age * stride ? i - age * stride : i % stride];
      }
    }
    for (size_t low = 0; low <= middle; ++low) {
      for (size_t high = low + 1; high < window; ++high) {
        for (size_t lane = 0; lane < kLanes; ++lane) {
          const float a = rows[low][lane];
          const float b = rows[high][lane];
          rows[low][lane] = std::min(a, b);
          rows[high][lane] = std::max(a, b);
        }
      }
    }
    medians.append(std::span(rows[middle]).first(lanes));
  }
}

}  // namespace cairn::range
