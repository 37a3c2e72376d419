#pragma once

#include <cstddef>
#include <cstdint>

namespace cairn {

/// readDecimals() works on whole groups of so many, so its arrays need room for that.
inline constexpr size_t kDecimalsAtOnce = 8;

/// As shortDecimal(), for many cells at once. Each of `words` holds a cell's characters less '0' in its last bytes, and
/// zeros before them. `signs` holds the sign bit of each number. What is no short decimal gives NaN.
void readDecimals(const uint64_t* words, const uint64_t* signs, size_t count, int decimal_mark, double* numbers);

}  // namespace cairn
