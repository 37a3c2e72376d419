#include "app/project/plan/plan_maker.h"

#include "app/project/plan_store.h"
#include "app/project/range/demo_drive.h"
#include "core/common/parallel.h"
#include "core/plan/simulated_plan.h"

namespace cairn::plan {
namespace {

constexpr size_t kDemoPasses = 6;

struct DemoPass {
  Path file;
  Anchors anchors;
};

std::vector<DemoPass> writeDemo(const Path& map_file, const Progress& progress) {
  const Grid grid = gridOf(range::demoWorld());
  orThrow(saveRosMap(grid, map_file));
  return parallelMap(kDemoPasses, progress, [&](size_t i, const Progress&) {
    sim::CorridorDrive drive(range::demoWorld(), range::demoRig(), {.seed = i + 1});
    const Path file = map_file.parent_path() / fmt::format("simulated-pass-{}.csv", i + 1);
    orThrow(saveLog(drive.finish(), file));
    return DemoPass{file, trueAnchors(drive.truePoses(), grid.frame)};
  });
}

}  // namespace

void addDemo(Workspace& workspace) {
  const Path map_file = orThrow(workspace.storage().newDataFolder("demo")) / "simulated-corridor.yaml";
  workspace.perform(
      "Simulating passes", [map_file](const Progress& progress) { return writeDemo(map_file, progress); },
      [&, map_file](const std::vector<DemoPass>& passes) {
        workspace.addAndChoose("Add the demo", [&](Project& project) {
          const PlanId id = project.addPlan(Item::ofFile(kPlanKind, map_file));
          for (const DemoPass& pass : passes) project.plans[id].runs[project.addRun(runItem(pass.file))] = pass.anchors;
          return id;
        });
      });
}

}  // namespace cairn::plan
