#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Nothing here depends on the locale.
namespace cairn {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
std::vector<std::string> splitAt(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& words, std::string_view separator = ", ");

/// The finite number that the whole text spells, if it does.
std::optional<double> toNumber(std::string_view text);

/// A piece of a user's file, short and printable enough for a message.
std::string excerpt(std::string_view text);

}  // namespace cairn
