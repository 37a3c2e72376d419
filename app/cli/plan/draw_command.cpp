#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "app/project/plan/placing.h"
#include "core/common/write_guard.h"
#include "core/formats/plan/plan_file.h"
#include "core/mapping/drawing.h"
#include "core/mapping/mapper.h"

namespace cairn::cli {
namespace {

constexpr size_t kMostDoubtsListed = 5;

mapping::Drawing drawnAsLogged(const std::vector<LoadedLog>& loaded, const plan::Settings& settings) {
  std::vector<plan::PlacedPath> paths;
  for (const LoadedLog& one : loaded) paths.push_back(plan::placeRun(one.log, one.map_poses, {}, {}));
  return mapping::drawAsPlaced(paths, settings, terminalProgress());
}

void drawPlanFromLogs(const Call& call) {
  const std::vector<std::string>& files = call.arguments();
  const auto settings = call.settings<plan::Settings>(plan::tuning());
  std::vector<LoadedLog> loaded;
  std::vector<mapping::NamedLog> logs;
  for (const std::string& file : files) {
    loaded.push_back(orThrow(loadLog(file, logOptionsOf(call), terminalProgress())));
    logs.push_back({file, loaded.back().log});
  }
  if (call.has("trajectory")) WriteGuard::admit(call.text("trajectory"));
  const mapping::Drawing drawing = settings.logged_poses
                                       ? drawnAsLogged(loaded, settings)
                                       : mapping::drawPlan(mapping::reconstruct(logs, terminalProgress()), settings);
  orThrow(plan::saveRosMap(drawing.grid, call.text("out")));
  if (call.has("trajectory")) orThrow(writeFile(call.text("trajectory"), toCsv(trajectoryTable(drawing.poses, logs))));
  for (size_t run = 0; run < logs.size(); ++run) {
    if (drawing.poses[run].empty()) note(files[run] + " is left out: no one place on the others' plan fits it");
  }
  for (size_t i = 0; i < std::min(drawing.doubts.size(), kMostDoubtsListed); ++i) {
    const mapping::NamedLog& blamed = logs[drawing.doubts[i].run];
    note("the plan is doubtful: " + drawing.doubts[i].text(blamed.name, blamed.log.firstRecord()));
  }
  if (drawing.doubts.size() > kMostDoubtsListed)
    note(fmt::format("and at {} more stretches", drawing.doubts.size() - kMostDoubtsListed));
}

std::vector<Command> drawCommands() {
  return {{.name = "plan draw",
           .arguments = "LOG...",
           .fewest_arguments = 1,
           .most_arguments = kAnyNumber,
           .summary = "Draw a floor plan from one or more drives, correcting their poses, as a ROS map.",
           .options = {{"out", "MAP.yaml", "Where to write the map; its picture goes beside it.", true},
                       {"trajectory", "FILE", "Where to write each record's pose on the map."}},
           .tuning = &plan::tuning(),
           .parameters = {&LogOptions::schema()},
           .run = drawPlanFromLogs}};
}

const Registration kDrawCommands(drawCommands);

}  // namespace
}  // namespace cairn::cli
