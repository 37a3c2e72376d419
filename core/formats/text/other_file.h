#pragma once

#include <optional>
#include <span>
#include <string>

namespace cairn {

/// What a text file is, if it is one of those that lie beside logs and are easily opened in their place.
std::optional<std::string> otherKindOf(std::span<const std::string_view> first_lines);

}  // namespace cairn
