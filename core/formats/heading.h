#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cairn {

enum class Quantity { kLength, kAngle, kTime };

/// A column's title, taken apart: "Heading [rad]", "heading_rad" and "heading (rad)" are the same.
struct Heading {
  std::string text;
  /// In lower case, without the unit, with underscores between its words.
  std::string stem;
  /// In lower case; empty if none is stated.
  std::string unit;

  static Heading parse(std::string_view text);
};

/// A value in some unit, times `factor` and over `divisor`, is in metres, radians or seconds. Dividing by 1000
/// gives the number nearest to the decimal that was meant; multiplying by 0.001 may not.
struct Scale {
  double factor = 1;
  double divisor = 1;

  [[nodiscard]] double of(double value) const { return value * factor / divisor; }
};

std::optional<Scale> scaleOf(std::string_view unit, Quantity quantity);

}  // namespace cairn
