#include "app/cli/navigate/buildings.h"

#include "app/project/plan/placing.h"
#include "app/project/plan_store.h"
#include "app/project/project_file.h"
#include "core/formats/plan/mark_file.h"
#include "core/sim/plan_world.h"

namespace cairn::navigate {
namespace {

LoadedBuilding buildingOfProject(const cli::Call& call, const std::string& file) {
  Project project = orThrow(loadProject(file, {}));
  const Item item = orThrow(guarded([&] { return plan::planNamed(project, call.text("plan")); }), file);
  const plan::PlanPicture picture = plan::loadMarkedPlan(project, item);
  const PlanWork& work = project.workOn(PlanId(item.id));
  return {plan::gridOf(picture.image, frameOf(picture, work)), work.marks, zonesOf(work.zones, frameOf(picture, work))};
}

LoadedBuilding buildingOfWorld(const std::string& name) {
  const sim::World world = orThrow(sim::loadWorld(name));
  const plan::Grid grid = sim::planOf(world);
  return {grid, sim::marksOf(world, grid.frame)};
}

LoadedBuilding buildingOfPlan(const cli::Call& call, const std::string& file) {
  plan::PlanPicture picture = orThrow(plan::loadPlan(file));
  if (!picture.has_scale && !call.has("scale")) throw Error("{} states no scale; give --scale M_PER_PX", file);
  picture.frame.m_per_px = call.number("scale", 1e-5, 10).value_or(picture.frame.m_per_px);
  return {plan::gridOf(picture.image, picture.frame)};
}

}  // namespace

LoadedBuilding loadBuilding(const cli::Call& call, const std::string& name) {
  LoadedBuilding building = isProjectName(name)  ? buildingOfProject(call, name)
                            : sim::isWorld(name) ? buildingOfWorld(name)
                                                 : buildingOfPlan(call, name);
  if (call.has("marks")) building.marks = orThrow(plan::loadMarks(call.text("marks"), building.grid.frame));
  return building;
}

}  // namespace cairn::navigate
