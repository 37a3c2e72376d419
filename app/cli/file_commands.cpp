#include "app/cli/help.h"
#include "app/cli/logs.h"
#include "core/common/log_survey.h"
#include "core/formats/bag/bag.h"
#include "core/formats/log/log_builder.h"

namespace cairn::cli {
namespace {

using Rows = std::vector<Table::Row>;

// A log that lacks odometry, and a bag that holds only pictures, are still worth describing.
Rows describeRun(const Path& path, LogOptions options, const std::vector<ros::Topic>& topics) {
  if (std::ranges::none_of(topics, &ros::Topic::holdsRanges) && options.topics.empty() &&
      std::ranges::any_of(topics, &ros::Topic::holdsPictures)) {
    return {{"records", 0}, {"sensors", 0}, {"travel_m", {}}};
  }
  const auto as_given = loadLog(path, options, terminalProgress());
  const bool lacks_odometry = !as_given && isForWantOfOdometry(as_given.error());
  options.step_m = 1;
  const LoadedLog loaded = orThrow(lacks_odometry ? loadLog(path, options, terminalProgress()) : as_given);
  const Table table = describe(loaded.log, survey(loaded.log), loaded.notes);
  Rows rows;
  for (size_t i = 0; i < table.row_count; ++i) {
    Table::Row& row = rows.emplace_back(table.row(i));
    if (lacks_odometry && row[0].text() == "odometry") row[1] = "none";
    if (lacks_odometry && (row[0].text() == "travel_m" || row[0].text() == "reversing_m")) row[1] = {};
  }
  if (lacks_odometry) rows.push_back({"suspect", as_given.error().what()});
  if (!loaded.map_poses.empty()) rows.push_back({"map_frame", "true"});
  return rows;
}

Table describeFile(const Call& call, const Path& path) {
  for (const Inspector& inspect : allInspectors()) {
    if (auto table = inspect(call, path)) return *table;
  }
  const auto topics = isBag(path) ? orThrow(bagTopics(path, terminalProgress())) : std::vector<ros::Topic>();
  Rows rows = describeRun(path, logOptionsOf(call), topics);
  for (const ros::Topic& topic : topics) rows.push_back({"topic", fmt::format("{} ({})", topic.name, topic.type)});
  return Table::of({"property", "value"}, std::move(rows));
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
           .summary = "Say what a log, bag, plan or calibration holds, and what is suspect in it.",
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
