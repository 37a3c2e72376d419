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

PlanMaker::PlanMaker(Workspace& workspace) : workspace_(workspace), lane_(workspace.jobs(), "Drawing a plan") {
  connect(&workspace.document(), &Document::replaced, this, [this] { lane_.cancel(); });
}

void PlanMaker::drawFromRun() {
  const RunEntry* current = workspace_.runs().current();
  if (current == nullptr || current->log.empty()) return;
  const PlanStore& store = workspace_.session<PlanStore>();
  const Frame frame = store.frame().value_or(Frame());
  const Anchors anchors = store.frame() ? store.work().anchorsOf(current->id) : Anchors();
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  lane_.run(
      [run = *current, anchors, frame, settings,
       folder = workspace_.storage().newDataFolder("plan")](const Progress& progress) {
        return guarded([&] {
          const Grid grid =
              orThrow(drawGrid(placeRun(run.log, run.map_poses, anchors, frame), settings, progress), run.name);
          Item item = Item::ofFile(kPlanKind, orThrow(folder) / "map.yaml", {{kDrawnFrom, static_cast<int>(run.id)}});
          item.name = "Drawn from " + run.name;
          orThrow(saveRosMap(grid, item.file()));
          Anchors carried = anchors;
          for (Pin& pin : carried.pins) pin.at = grid.frame.toPixel(frame.toWorld(pin.at));
          if (carried.start)
            carried.start = Start{{anchors.start->record, grid.frame.toPixel(frame.toWorld(anchors.start->at))},
                                  anchors.start->heading_rad + frame.origin.heading_rad};
          return std::pair(item, carried);
        });
      },
      [this, run = current->id](const Result<std::pair<Item, Anchors>>& drawn) {
        if (!drawn) return workspace_.fail(drawn.error());
        ItemId id = ItemId::kNone;
        workspace_.document().edit("Draw a plan", [&](Project& project) {
          id = project.add(drawn->first);
          if (!drawn->second.empty()) project.plans[id].runs[run] = drawn->second;
        });
        workspace_.choose(id);
      });
}

void PlanMaker::addDemo() {
  const Path map_file = orThrow(workspace_.storage().newDataFolder("demo")) / "simulated-corridor.yaml";
  lane_.run([map_file](const Progress& progress) { return guarded([&] { return writeDemo(map_file, progress); }); },
            [this, map_file](const Result<std::vector<DemoPass>>& passes) {
              if (!passes) return workspace_.fail(passes.error());
              workspace_.session<range::DemoDrive>().stop();
              ItemId id = ItemId::kNone;
              workspace_.document().edit("Add the demo", [&](Project& project) {
                id = project.add(Item::ofFile(kPlanKind, map_file));
                for (const DemoPass& pass : *passes)
                  project.plans[id].runs[project.add(runItem(pass.file))] = pass.anchors;
              });
              workspace_.choose(id);
            });
}

}  // namespace cairn::plan
