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

}  // namespace cairn::range
