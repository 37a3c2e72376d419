#include "app/project/range/project_method.h"

#include "core/range/tuning.h"

namespace cairn::range {

Method methodOf(const Project& project, const Rig& rig) {
  Method method{project.settingsOf<Settings>(tuning())};
  const auto channels = chooseChannels(rig, method.settings);
  if (!channels || !method.settings.needsModel()) return method;
  for (const auto& [id, stored] : project.range_models) {
    if (project.find(id)->shown && stored.model->checkServes(*channels, method.settings)) method.model = stored.model;
  }
  return method;
}

void adoptModel(Project& project, const Model& model, const std::string& name) {
  for (const auto& [id, stored] : project.range_models) {
    const bool rival = stored.model->settings.predictor == model.settings.predictor &&
                       sameBearings(stored.model->bearings_rad, model.bearings_rad);
    if (rival) project.find(id)->shown = false;
  }
  project.range_models[RangeModelId(project.add({.kind = kModelKind, .name = name}))] = {
      std::make_shared<const Model>(model)};
  project.tune(tuning(), Settings::schema().valuesOf(model.settings));
}

std::vector<RunEntry> tickedRunsOfCurrentRobot(const Runs& runs) {
  const RunEntry* current = runs.currentWithRecords();
  std::vector<RunEntry> ticked = runs.inUse();
  std::erase_if(ticked, [&](const RunEntry& run) {
    return current == nullptr || !run.shown ||
           !std::ranges::equal(run.log.rig().sensors, current->log.rig().sensors, [](const Sensor& a, const Sensor& b) {
             return std::abs(wrapped(a.mount.heading_rad - b.mount.heading_rad)) < radians(0.5);
           });
  });
  return ticked;
}

std::vector<Run> runsOf(const std::vector<RunEntry>& entries) {
  std::vector<Run> runs;
  runs.reserve(entries.size());
  for (const RunEntry& run : entries) runs.push_back({run.name, run.log});
  return runs;
}

}  // namespace cairn::range
