#pragma once

#include <span>
#include <vector>

#include "core/formats/text/heading.h"

// Rows as sketches print them for a serial monitor: `L:80 F:250`, or `left = 80 cm, front = 250 cm`.
namespace cairn {

struct LabelledValue {
  std::string_view label;
  std::string_view number;
  std::string_view unit;
};

/// Empty unless the line consists of labelled numbers.
std::vector<LabelledValue> splitLabelled(std::string_view line);

/// A heading for each label that these lines use regularly. Empty unless most of them are labelled.
std::vector<Heading> labelsOf(std::span<const std::string_view> lines);

}  // namespace cairn
