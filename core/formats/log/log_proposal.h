#pragma once

#include "core/formats/log/log_options.h"

namespace cairn {

/// `options`, with what can be seen in a table filled in where they leave it open: its time, pose and ranges, their
/// likely units, and the table beside it that holds its poses. It is for the user to confirm. Any other file, and one
/// that cannot be read, leaves them as they are.
LogOptions proposeOptions(const Path& log, LogOptions options = {});

/// Whether it is a table of times and poses, without ranges.
bool holdsOnlyPoses(const Path& path);

/// Whether saying how the log is to be read can cure this failure to load it.
bool wantsExplaining(const Path& log, std::string_view failure);

}  // namespace cairn
