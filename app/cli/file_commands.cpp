#include "app/cli/help.h"
#include "app/cli/logs.h"
#include "core/common/log_survey.h"

namespace cairn::cli {
namespace {

Table describeFile(const Call& call, const Path& path) {
  for (const Inspector& inspect : allInspectors()) {
    if (auto table = inspect(call, path)) return *table;
  }
  const LoadedLog loaded = orThrow(loadLog(path, logOptionsOf(call), terminalProgress()));
  return describe(loaded.log, survey(loaded.log), loaded.notes);
}

void convert(const Call& call) {
  const LoadedLog loaded = orThrow(loadLog(call.arguments()[0], logOptionsOf(call), terminalProgress()));
  for (const std::string& text : loaded.notes) note(text);
  if (call.has("out")) {
    orThrow(saveLog(loaded.log, call.text("out")));
  } else {
    call.deliver(toTable(loaded.log));
  }
}

std::vector<Command> fileCommands() {
  return {{.name = "info",
           .arguments = "FILE",
           .fewest_arguments = 1,
           .most_arguments = 1,
           .summary = "Say what a log, plan or calibration holds, and what is suspect in it.",
           .parameters = {&LogOptions::schema()},
           .run = [](const Call& call) { call.deliver(describeFile(call, call.arguments()[0])); }},
          {.name = "convert",
           .arguments = "LOG",
           .fewest_arguments = 1,
           .most_arguments = 1,
           .summary = "Write any log as the plain table. With --out, a file beside it describes the sensors.",
           .parameters = {&LogOptions::schema()},
           .run = convert},
          {.name = "reference",
           .summary = "Write every command and parameter as a Markdown page.",
           .run = [](const Call& call) {
             const std::string page = referencePage(allCommands());
             call.has("out") ? orThrow(writeFile(call.text("out"), page)) : print(page);
           }}};
}

const Registration kFileCommands(fileCommands);

}  // namespace
}  // namespace cairn::cli
