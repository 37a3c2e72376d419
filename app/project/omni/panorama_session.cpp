#include "app/project/omni/panorama_session.h"

#include "app/experiments/omni/simulated_sets.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/text/qt_text.h"

namespace cairn::omni {

PanoramaSession::PanoramaSession(Workspace& workspace)
    : workspace_(workspace),
      study_(
          workspace.jobs(), "Teaching places", [this] { return gather(); },
          [](const StudyRequest& request, const Study* earlier, const Progress& progress) {
            return earlier != nullptr ? Study::of(request, *earlier, progress) : Study::of(request, {}, progress);
          },
          [this] { showStudy(); }) {}

SetOptions PanoramaSession::options() const { return item() != nullptr ? SetOptions::of(*item()) : SetOptions(); }

std::optional<Mirror> PanoramaSession::mirror() const {
  const std::optional<Mirror> found = study()->unwrapper ? study()->unwrapper->camera().mirror : std::nullopt;
  if (study()->has_given_model) return found;
  if (options().panoramas || (study()->unwrapper && !found)) return std::nullopt;
  const Mirror edited = Mirror::schema().changed(found.value_or(Mirror()), options().mirror).value_or(Mirror());
  return edited.isPlaced() || !found ? edited : found;
}

void PanoramaSession::editOptions(const QString& what, const std::function<void(SetOptions&)>& change) {
  if (item() == nullptr) return;
  SetOptions changed = options();
  change(changed);
  workspace_.document().edit(what,
                             [&, id = item()->id](Project& project) { project.find(id)->options = changed.values(); });
}

void PanoramaSession::adjustMirror(const Values& changes) {
  // What was found is kept with the edit, so that moving one ring does not send the others off to be found again.
  const Values shown = Mirror::schema().valuesOf(mirror().value_or(Mirror()));
  editOptions("Adjust the mirror", [&](SetOptions& options) { options.mirror = overlaid(shown, changes); });
}

void PanoramaSession::findMirrorAgain() {
  const bool is_calibrated = mirror().value_or(Mirror()).shape == MirrorShape::kCalibrated;
  const Values rings{{"inner", 0.0}, {"outer", 0.0}, {"struts", std::string()}};
  adjustMirror(is_calibrated ? rings : overlaid(rings, {{"centre-x", 0.0}, {"centre-y", 0.0}}));
}

Result<void> PanoramaSession::useMirrorFile(const Path& path) {
  return guarded([&] {
    const Values values = Mirror::schema().valuesOf(orThrow(loadMirror(path)));
    if (item() == nullptr) throw Error("{}: open the images that this mirror belongs to first", path.string());
    editOptions("Load a mirror", [&](SetOptions& options) { options.mirror = values; });
  });
}

void PanoramaSession::toggleTaught(size_t image) {
  if (!study()->has_places || study()->has_given_model) return;
  editOptions("Choose taught images", [&](SetOptions& options) { options.toggle(image); });
}

void PanoramaSession::startDemo() {
  const Path folder = orThrow(workspace_.storage().newDataFolder("corridor"));
  const auto shoot = [folder](const Progress& progress) {
    Shoot corridor = Shoot::corridor(1, {480, 360});
    corridor.scene.colourfulness = 0.8;
    corridor.bystander_images = {12, 13, 23};
    return corridor.takeInto(folder, progress).path;
  };
  workspace_.perform("Simulating a corridor", shoot, [this](const Path& path) {
    Item item = Item::ofFile(kImageSetKind, path);
    item.name = "Simulated corridor";
    workspace_.addAndChoose(item);
    first_image_ = 12;
  });
}

const Item* PanoramaSession::teacher() {
  const auto has_poses = [](const Item& set) { return set.kind == kImageSetKind && set.files.contains("file"); };
  if (item() != nullptr && has_poses(*item())) teacher_ = item()->id;
  if (const Item* last = workspace_.project().find(teacher_); last != nullptr && has_poses(*last)) return last;
  const auto first = std::ranges::find_if(workspace_.project().items, has_poses);
  return first == workspace_.project().items.end() ? nullptr : &*first;
}

StudyRequest PanoramaSession::gather() {
  StudyRequest request{item() != nullptr ? item()->files : decltype(Item::files)(), options(),
                       workspace_.project().settingsOf<Settings>(tuning())};
  for (const Item& model : workspace_.project().itemsOf(kPlaceModelKind)) {
    if (model.shown) request.model_file = model.file();
  }
  if (const Item* set = teacher(); set != nullptr && set != item() && request.model_file.empty()) {
    request.teacher_files = set->files;
    request.teacher_options = SetOptions::of(*set);
  }
  return request;
}

void PanoramaSession::showStudy() {
  const std::string failure = study_.failure().empty() ? "" : "Teaching stopped: " + study_.failure();
  no_study_ = std::make_shared<const Study>(Study{.failure = failure});
  const auto describe = [study = study()](size_t image) {
    const ImageFile& file = study->set.files[image];
    return toQt(ImageFile{file.path.filename(), file.frame}.name() + (study->set.taught[image] ? ", taught" : ""));
  };
  cursor_.setSequence({.count = study()->set.size(), .steps_per_s = 5, .describe = describe});
  if (first_image_ && study()->set.size() > 0) cursor_.moveTo(*std::exchange(first_image_, std::nullopt));
  Q_EMIT changed();
}

}  // namespace cairn::omni
