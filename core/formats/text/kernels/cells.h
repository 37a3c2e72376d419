#pragma once

#include <cstddef>
#include <cstdint>

namespace cairn {

inline constexpr size_t kBytesAtOnce = 64;

/// Sets a bit for each separator in so many blocks of kBytesAtOnce, with a word of `bits` for each block.
void findSeparators(const char* text, size_t blocks, char separator, uint64_t* bits);

/// readDecimals() works on whole groups of so many, so its arrays need room for that.
inline constexpr size_t kDecimalsAtOnce = 8;

/// As shortDecimal(), for many cells at once. Each of `words` holds a cell's characters less '0' in its last bytes, and
/// zeros before them. `signs` holds the sign bit of each number. What is no short decimal gives NaN.
void readDecimals(const uint64_t* words, const uint64_t* signs, size_t count, int decimal_mark, double* numbers);

}  // namespace cairn
