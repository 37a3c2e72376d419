#pragma once

#include "core/common/files.h"
#include "core/omni/camera/mirror.h"

namespace cairn::omni {

/// A set of images uses the mirror file of this name beside it, unless it is told otherwise.
inline constexpr std::string_view kMirrorFileName = "mirror.json";

/// Cairn's own mirror file, or OCamCalib's calib_results.txt, which leaves the rings to be found.
[[nodiscard]] Result<Mirror> loadMirror(const Path& path);
[[nodiscard]] Result<void> saveMirror(const Mirror& mirror, const Path& path);
/// Judged by the format that it names, or by the comment that OCamCalib begins with.
bool isMirrorFile(const Path& path);

}  // namespace cairn::omni
