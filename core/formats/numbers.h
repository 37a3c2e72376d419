#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <cstdint>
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

/// Moves `at` past a sign, digits and a decimal mark. Their value, if there are 1 to 15 digits, is then exact before
/// one division and so correctly rounded; otherwise this gives NaN, and parseNumber() has to decide.
inline double takeShortDecimal(const char*& at, const char* end, int decimal_mark) {
  static constexpr std::array<double, 16> kPowers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = at != end && *at == '-';
  if (negative) ++at;
  uint64_t digits = 0;
  const auto take_digits = [&] {
    const char* const start = at;
    for (unsigned digit = 0; at != end && (digit = static_cast<unsigned>(*at - '0')) < 10; ++at) {
      digits = 10 * digits + digit;
    }
    return static_cast<size_t>(at - start);
  };
  const size_t whole = take_digits();
  size_t decimals = 0;
  if (at != end && *at == decimal_mark) {
    ++at;
    decimals = take_digits();
  }
  if (whole + decimals == 0 || whole + decimals >= kPowers.size()) return std::numeric_limits<double>::quiet_NaN();
  const double value = static_cast<double>(static_cast<int64_t>(digits)) / kPowers[decimals];
  return negative ? -value : value;
}

}  // namespace cairn
