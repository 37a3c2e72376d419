#include "app/cli/logs.h"

#include "core/common/log_survey.h"

namespace cairn::cli {

LogOptions logOptionsOf(const Call& call) {
  return orThrow(LogOptions::schema().changed({}, call.given(LogOptions::schema())));
}

RangeLog loadMovingLog(const Call& call, const Path& path) {
  const LoadedLog loaded = orThrow(loadLog(path, logOptionsOf(call), terminalProgress()));
  for (const std::string& text : loaded.notes) note(fmt::format("{}: {}", path.string(), text));
  orThrow(checkMoves(loaded.log), path.string());
  return loaded.log;
}

}  // namespace cairn::cli
