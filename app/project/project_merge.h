#pragma once

#include <optional>
#include <string>

namespace cairn {

/// The text of a project with the changes that each of two windows made to `base`. Nothing if they changed one thing in
/// different ways. It works on the files' JSON, so that whatever a project comes to hold is merged too.
std::optional<std::string> mergeProjects(const std::string& base, const std::string& ours, const std::string& theirs);

}  // namespace cairn
