#include "app/cli/command.h"
#include "core/formats/omni/mirror_file.h"

namespace cairn::cli {
namespace {

std::optional<Table> inspectMirror(const Call& /*call*/, const Path& path) {
  if (!omni::isMirrorFile(path)) return std::nullopt;
  std::vector<Table::Row> rows = {{"kind", endingOf(path) == "json" ? "mirror" : "mirror (OCamCalib)"}};
  for (const auto& [name, value] : omni::Mirror::schema().valuesOf(orThrow(omni::loadMirror(path)))) {
    rows.push_back({name, toText(value)});
  }
  return Table::of({"property", "value"}, std::move(rows));
}

const Registration kMirrorInfo([] { return std::vector<Command>(); }, inspectMirror);

}  // namespace
}  // namespace cairn::cli
