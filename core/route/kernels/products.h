#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cairn::route {

/// Rows are padded to a multiple of this.
inline constexpr size_t kProductLanes = 32;

/// For each of `sums`, the sum of the products of `fixed` with as many values of `sliding`, which start `stride`
/// further on each time.
void slidingProducts(std::span<const int8_t> fixed, const int16_t* sliding, size_t stride, std::span<int32_t> sums);

}  // namespace cairn::route
