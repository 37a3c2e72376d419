#include "app/experiments/range/experiment.h"

#include "app/experiments/range/trials.h"
#include "app/project/plan_store.h"
#include "app/project/project_file.h"
#include "app/project/range/project_method.h"
#include "core/common/parallel.h"
#include "core/common/text.h"
#include "core/plan/simulated_plan.h"
#include "core/sim/corridor_drive.h"

namespace cairn::range {
namespace {

constexpr uint64_t kRunsForEachUse = 10;

/// Also writes the runs and the plan, and fills the project with the test runs on it.
Corridor driveCorridor(char name, const Path& root, uint64_t seed, Project& project) {
  const Path folder = root / fmt::format("corridor-{}", name);
  const sim::World world = orThrow(sim::loadWorld(lowered({&name, 1})));
  const plan::Grid grid = plan::gridOf(world);
  orThrow(makeFolder(folder));
  orThrow(plan::saveRosMap(grid, folder / "plan.yaml"));
  Corridor corridor{name};
  PlanWork work;
  for (uint64_t i = 0; i < 2 * kRunsForEachUse; ++i) {
    const bool testing = i >= kRunsForEachUse;
    sim::CorridorDrive drive(world, orThrow(loadLayout("rolland")),
                             {.seed = seed * 100'000 + static_cast<uint64_t>(name) * 100 + i});
    const Path file = folder / fmt::format("{}-{:02}.csv", testing ? "test" : "train", i % kRunsForEachUse + 1);
    orThrow(saveLog(drive.finish(), file));
    (testing ? corridor.testing : corridor.training).push_back({file.string(), drive.log()});
    if (testing) work.runs[project.addRun(runItem(file))] = plan::trueAnchors(drive.truePoses(), grid.frame);
  }
  project.plans[project.addPlan(Item::ofFile(kPlanKind, folder / "plan.yaml"))] = work;
  corridor.passes = orThrow(requirePasses(corridor.testing, {}));
  return corridor;
}

}  // namespace

Result<Table> runExperiment(const Path& folder, uint64_t seed, const Progress& progress) {
  return guarded([&] {
    const std::string names = kAllCorridors;
    std::vector<Project> projects(names.size());
    const auto corridors = parallelMap(names.size(), progress.step(0, 2), [&](size_t i, const Progress&) {
      return driveCorridor(names[i], folder, seed, projects[i]);
    });
    const Trials trials = Trials::run(corridors, progress.step(1, 2));
    for (const auto& [name, table] :
         {std::pair("table1", trials.errorTable(1)), std::pair("table2", trials.errorTable(5)),
          std::pair("table3", trials.consistencyTable()), std::pair("table4", trials.countTable()),
          std::pair("t-tests", trials.testTable())}) {
      orThrow(writeFile(folder / fmt::format("{}.csv", name), toCsv(table)));
    }
    for (size_t i = 0; i < names.size(); ++i) {
      for (const std::string predictor : {"recurrent", "lagged", "modified"})
        adoptModel(projects[i], trials.find(predictor, names).model, predictor + ", simulated");
      orThrow(saveProject(projects[i], folder / fmt::format("corridor-{}.cairn", names[i])));
    }
    return trials.consistencyTable();
  });
}

}  // namespace cairn::range
