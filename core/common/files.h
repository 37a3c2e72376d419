#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/common/result.h"

namespace cairn {

using Path = std::filesystem::path;

/// Fails with the reason if `path` is missing, a folder or unreadable.
[[nodiscard]] Result<void> checkReadable(const Path& path);

[[nodiscard]] Result<std::string> readFile(const Path& path, size_t limit_bytes);

/// After a failure, a kill or a power cut, the file holds either all of the old content or all of the new.
[[nodiscard]] Result<void> writeFile(const Path& path, std::string_view content);

[[nodiscard]] Result<void> makeFolder(const Path& path);

/// Like std::filesystem::exists, but false instead of throwing.
bool isPresent(const Path& path);

/// From the root, with no dots and no closing slash. Links are left as they are.
Path absolutePath(const Path& path);
/// Whether `path` lies in `folder` or below it. Both must be absolute.
bool liesWithin(const Path& path, const Path& folder);

/// In lower case and without the dot: png for Plan.PNG.
std::string endingOf(const Path& path);

}  // namespace cairn
