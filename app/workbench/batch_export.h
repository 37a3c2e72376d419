#pragma once

#include "app/workbench/main_window.h"

namespace cairn {

/// Handles events until no job is left.
void finishJobs(Workspace& workspace);

/// Exports a view by its name, or as PAGE/NAME, once all is loaded and worked out. "window" is the whole window.
[[nodiscard]] Result<void> exportByName(MainWindow& window, const QString& name, const Path& path,
                                        std::optional<QSize> size);

}  // namespace cairn
