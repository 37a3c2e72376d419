#pragma once

#include "core/common/progress.h"
#include "core/common/range_log.h"
#include "core/common/table.h"
#include "core/formats/log_options.h"

namespace cairn {

struct LoadedLog {
  RangeLog log;
  /// What the user should know about how the file was read, such as where it was cut short.
  std::vector<std::string> notes;
};

/// Reads a CARMEN log or a table, plain or packed; the content tells which.
[[nodiscard]] Result<LoadedLog> loadLog(const Path& path, const LogOptions& options = {},
                                        const Progress& progress = {});

/// The plain table that loadLog() reads, with each sensor's bearing in its name.
Table toTable(const RangeLog& log);

/// Writes the plain table, and beside it the file that describes the rig.
[[nodiscard]] Result<void> saveLog(const RangeLog& log, const Path& path);

}  // namespace cairn
