#pragma once

#include "core/formats/log/log_file.h"

namespace cairn::bag {

/// The run that a bag's ranges and odometry make. Throws Error, which does not name the bag.
LoadedLog readRun(const Path& path, const LogOptions& options, const Progress& progress);

}  // namespace cairn::bag
