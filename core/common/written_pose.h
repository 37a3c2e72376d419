#pragma once

#include <optional>
#include <vector>

#include "core/common/geometry.h"
#include "core/common/text.h"

// Places as people type them.
namespace cairn {

/// Empty unless the text is finite numbers with commas between them.
inline std::vector<double> toNumbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& part : splitAt(text, ",")) {
    const std::optional<double> number = toNumber(trimmed(part));
    if (!number || !(std::abs(*number) < 1e9)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// From X,Y.
inline std::optional<Point> toPoint(std::string_view text) {
  const std::vector<double> numbers = toNumbers(text);
  return numbers.size() == 2 ? std::optional(Point{numbers[0], numbers[1]}) : std::nullopt;
}

/// From X,Y,DEG.
inline std::optional<Pose> toPose(std::string_view text) {
  const std::vector<double> numbers = toNumbers(text);
  if (numbers.size() != 3) return std::nullopt;
  return Pose{{numbers[0], numbers[1]}, wrapped(radians(numbers[2]))};
}

}  // namespace cairn
