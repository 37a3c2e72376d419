#pragma once

#include <map>
#include <string>
#include <variant>

namespace cairn {

/// The value of a parameter. A choice is held by its name.
using Value = std::variant<bool, int, double, std::string>;
using Values = std::map<std::string, Value, std::less<>>;

}  // namespace cairn
