#pragma once

#include <fstream>

#include "core/common/text.h"
#include "core/formats/log/log_file.h"
#include "tests/support/testing.h"

namespace cairn::test {

inline Result<LoadedLog> loadText(std::string_view text, const LogOptions& options = {}) {
  const Scratch scratch;
  std::ofstream(scratch.path("log"), std::ios::binary) << text;
  return loadLog(scratch.path("log"), options);
}

/// The plain table of a log, or else why there is none.
inline QString plainOf(const Result<LoadedLog>& loaded) {
  return loaded ? QString::fromStdString(toCsv(toTable(loaded->log))) : failureOf(loaded);
}

inline QString notesOf(const Result<LoadedLog>& loaded) {
  return loaded ? QString::fromStdString(joined(loaded->notes, "\n")) : failureOf(loaded);
}

}  // namespace cairn::test
