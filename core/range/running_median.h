#pragma once

#include "core/common/column.h"

namespace cairn::range {

inline constexpr size_t kWidestMedian = 15;

/// Extends `medians` to the size of `values`, which interleaves `stride` curves. Each is the median of its curve's
/// last `window` values; the lower middle one for an even window. Before its start, a curve repeats its first value.
void extendMedians(const Column<float>& values, size_t stride, size_t window, Column<float>& medians);

}  // namespace cairn::range
