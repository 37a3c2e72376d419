#pragma once

#include <optional>
#include <vector>

#include "core/common/files.h"

namespace cairn::stereo {

bool isFolder(const Path& path);

/// What a folder holds, without hidden files, in the order that people count: 2 before 10. Throws Error.
std::vector<Path> filesIn(const Path& folder);

/// The path with the last `word` of its name replaced, keeping its capitals. Nothing if the name lacks the word.
std::optional<Path> withWordReplaced(const Path& path, std::string_view word, std::string_view other);

}  // namespace cairn::stereo
