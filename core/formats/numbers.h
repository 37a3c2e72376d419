#pragma once

#include <fast_float/fast_float.h>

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

}  // namespace cairn
