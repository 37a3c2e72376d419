#pragma once

#include "app/project/project.h"

namespace cairn {

bool isProjectName(const Path& path);

/// All of the file or nothing. The settings of `tunings` are checked; those of other methods are kept as they are.
[[nodiscard]] Result<Project> loadProject(const Path& path, const std::vector<const Tuning*>& tunings);

/// Atomic. Data files are named relative to the project, so that their folder can be moved.
[[nodiscard]] Result<void> saveProject(const Project& project, const Path& path);
/// What saveProject() writes.
[[nodiscard]] Result<std::string> projectText(const Project& project, const Path& path);

}  // namespace cairn
