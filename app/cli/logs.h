#pragma once

#include "app/cli/call.h"
#include "core/formats/log/log_file.h"

namespace cairn::cli {

/// For a command whose parameters include LogOptions::schema().
LogOptions logOptionsOf(const Call& call);

/// Loads a log in which the robot moves, and tells the user how it was read.
RangeLog loadMovingLog(const Call& call, const Path& path);

}  // namespace cairn::cli
