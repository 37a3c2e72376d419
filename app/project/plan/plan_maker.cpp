#include "app/project/plan/plan_maker.h"

#include "app/project/plan/placing.h"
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

void drawFromRun(Workspace& workspace) {
  const RunEntry* current = workspace.runs().currentWithRecords();
  if (current == nullptr) return;
  const PlanStore& store = workspace.plans();
  const Frame frame = store.frame().value_or(Frame());
  const Anchors anchors = store.frame() ? store.work().anchorsOf(current->id) : Anchors();
  workspace.perform(
      "Drawing a plan",
      [run = *current, anchors, frame, settings = workspace.project().settingsOf<Settings>(tuning()),
       folder = workspace.storage().newDataFolder("plan")](const Progress& progress) {
        const Grid grid =
            orThrow(drawGrid(placeRun(run.log, run.map_poses, anchors, frame), settings, progress), run.name);
        Item item = Item::ofFile(kPlanKind, orThrow(folder) / "map.yaml");
        item.name = "Drawn from " + run.name;
        item.made_from = run.id;
        orThrow(saveRosMap(grid, item.file()));
        Anchors carried = anchors;
        for (Pin& pin : carried.pins) pin.at = grid.frame.toPixel(frame.toWorld(pin.at));
        if (carried.start)
          carried.start = Start{{anchors.start->record, grid.frame.toPixel(frame.toWorld(anchors.start->at))},
                                anchors.start->heading_rad + frame.origin.heading_rad};
        return std::pair(item, carried);
      },
      [&](const std::pair<Item, Anchors>& drawn) {
        workspace.addAndChoose("Draw a plan", [&](Project& project) {
          const PlanId id = project.addPlan(drawn.first);
          if (!drawn.second.empty()) project.plans[id].runs[drawn.first.made_from] = drawn.second;
          return id;
        });
      });
}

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
