#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>

namespace cairn {

/// The number that the whole text spells, NaN and infinity included.
template <class Number>
std::optional<Number> parseNumber(std::string_view text, char decimal_mark = '.') {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = fast_float::from_chars_advanced(
      text.data(), end, number, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return number;
}

inline constexpr int kNoDecimalMark = 1000;

/// The value of a sign and up to eight digits, one of which may be a decimal mark instead. It is exact before one
/// division, and so correctly rounded. Any other text gives NaN, and parseNumber() has to decide. All characters are
/// handled at once, so eight bytes past the end of the text must be readable.
inline double shortDecimal(std::string_view text, int decimal_mark) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::array<double, 8> kPowers = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  constexpr double kNotShort = std::numeric_limits<double>::quiet_NaN();
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 8) return kNotShort;
  uint64_t digits = 0;
  std::memcpy(&digits, text.data(), sizeof digits);
  digits = (digits ^ ('0' * kEachByte)) << (64 - 8 * text.size());
  size_t decimals = 0;
  if (const uint64_t above_nine = ((digits + (0x80 - 10) * kEachByte) | digits) & (0x80 * kEachByte)) {
    decimals = 7 - static_cast<size_t>(std::countr_zero(above_nine)) / 8;
    if ((above_nine & (above_nine - 1)) != 0 || text[text.size() - 1 - decimals] != decimal_mark || text.size() == 1)
      return kNotShort;
    const uint64_t before_mark = (above_nine >> 7) - 1;
    digits = ((digits & before_mark) << 8) | (digits & (~before_mark << 8));
  }
  // Neighbours are joined to pairs, fours and then all eight.
  digits = (digits * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
  digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
  digits = digits * (1 + (uint64_t{10000} << 32)) >> 32;
  const double value = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[decimals];
  return negative ? -value : value;
}

}  // namespace cairn
