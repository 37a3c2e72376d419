#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn {

/// The names, without their endings, of the files compiled in from one folder of resources/.
std::vector<std::string> resourceNames(std::string_view folder);

/// Empty if there is no such file.
std::string_view resourceText(std::string_view folder, std::string_view name);

}  // namespace cairn
