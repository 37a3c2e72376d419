#include "app/project/omni/study.h"

#include "core/formats/bag/bag.h"

namespace cairn::omni {
namespace {

/// The overlap measure compares every taught view with every other.
constexpr size_t kMostOverlapViews = 1000;
constexpr size_t kMostRoutePieces = 1000;

void listImages(Study& study) {
  const auto& files = study.request.files;
  study.has_places = files.contains("file");
  if (study.has_places) {
    study.listed = orThrow(loadImageSet(files.at("file"), study.request.options.topic));
  } else {
    std::vector<std::string> paths;
    for (const auto& [role, path] : files) paths.push_back(path.string());
    study.listed = {.path = paths.empty() ? Path() : Path(paths[0]), .files = imagesIn(paths)};
    study.listed.places.resize(study.listed.size());
    study.listed.taught.resize(study.listed.size());
  }
  const std::vector<Point> positions = positionsOf(study.listed.places);
  if (!study.has_places || !isRoute(study.listed.places, Mesh::of(positions))) return;
  study.along_m = {0};
  for (size_t i = 1; i < positions.size(); ++i)
    study.along_m.push_back(study.along_m.back() + length(positions[i] - positions[i - 1]));
}

/// Of the route's point nearest to `position`. Beyond its ends the route runs straight on.
double distanceAlong(const Study& study, Point position) {
  const std::vector<Place>& places = study.set.places;
  const size_t stride = places.size() / kMostRoutePieces + 1;
  double nearest_m2 = std::numeric_limits<double>::infinity();
  double along_m = 0;
  for (size_t from = 0; from + stride < places.size(); from += stride) {
    const Point piece = places[from + stride].position - places[from].position;
    const Point offset = position - places[from].position;
    const double free_share = dot(offset, piece) / (dot(piece, piece) + 1e-18);
    const double share = std::clamp(free_share, 0.0, 1.0);
    const Point miss = offset - share * piece;
    if (dot(miss, miss) >= nearest_m2) continue;
    nearest_m2 = dot(miss, miss);
    const bool is_beyond = free_share < 0 ? from == 0 : from + 2 * stride >= places.size();
    along_m = std::lerp(study.along_m[from], study.along_m[from + stride], is_beyond ? free_share : share);
  }
  return along_m;
}

void test(Trial& trial, const Study& study, const Progress& progress) {
  trial.estimates = locateAll(*trial.model, study.panoramas, progress);
  trial.along_m.clear();
  for (size_t i = 0; i < study.along_m.size(); ++i) {
    trial.along_m.push_back(trial.estimates[i] ? distanceAlong(study, trial.estimates[i]->pose.position)
                                               : std::nan(""));
  }
}

std::string nameOf(const Settings& settings) {
  const bool is_robust = settings.method == Method::kMorph;
  const bool is_changed = settings != (is_robust ? Settings() : Settings::paper());
  return fmt::format("{}{}", is_robust ? "robust" : "paper", is_changed ? " (changed)" : "");
}

/// `earlier` must have been taught the same views, or be empty.
Trial tryOut(const Study& study, const Settings& settings, const Trial& earlier, const Progress& progress) {
  if (earlier.model && earlier.settings == settings) return earlier;
  Trial trial{nameOf(settings), settings};
  std::vector<View> views;
  for (const size_t image : study.taught_images) views.push_back({*study.panoramas[image], study.set.places[image]});
  const bool is_same_size =
      earlier.model && Settings::schema().firstChangedStage(earlier.model->settings(), settings) > kImage;
  const auto model = is_same_size ? earlier.model->retuned(settings, progress.step(0, 2))
                                  : Model::train(std::move(views), *study.unwrapper, settings, progress.step(0, 2));
  if (!model) return {trial.name, settings, {}, model.error().what()};
  trial.model = *model;
  test(trial, study, progress.step(1, 2));
  return trial;
}

/// Returns whether the panoramas are those of `earlier`.
bool unwrapImages(Study& study, const Study& earlier, bool is_same_set, const Progress& progress) {
  const StudyRequest& request = study.request;
  if (study.own.model) {
    study.unwrapper = study.own.model->unwrapper();
  } else {
    const bool is_same_camera = is_same_set && earlier.unwrapper && !earlier.has_given_model &&
                                earlier.request.options.mirror == request.options.mirror &&
                                earlier.request.options.panoramas == request.options.panoramas;
    const Camera camera =
        is_same_camera ? earlier.unwrapper->camera()
                       : cameraOf(study.set.files, request.options.hintFor(study.set.path), progress.step(0, 10));
    const bool chooses_size = request.settings.auto_size && study.has_places;
    const int width_px = chooses_size
                             ? smallestGoodWidth(tryWidths(study.set.taughtPart(), camera, request.settings, progress))
                             : request.settings.width_px;
    study.unwrapper = orThrow(Unwrapper::of(camera, width_px), study.set.path.string());
  }
  const bool is_same = is_same_set && earlier.unwrapper && earlier.unwrapper->camera() == study.unwrapper->camera() &&
                       earlier.unwrapper->size() == study.unwrapper->size();
  study.panoramas = is_same ? earlier.panoramas : unwrapAll(study.set.files, *study.unwrapper, progress);
  return is_same;
}

/// The stored model, or else the teacher's if the pictures are of its size.
std::optional<Trial> givenTrial(Study& study, const Study& earlier, const Progress& progress) {
  const StudyRequest& request = study.request;
  if (!request.model_file.empty()) {
    const bool is_loaded = earlier.request.model_file == request.model_file && earlier.own.model;
    const Model model = is_loaded ? *earlier.own.model : orThrow(Model::load(request.model_file, progress));
    return Trial{request.model_file.stem().string(), model.settings(), model};
  }
  if (request.teacher_files.empty() || study.set.size() == 0) return std::nullopt;
  study.teacher = std::make_shared<const Study>(
      Study::of({request.teacher_files, request.teacher_options, request.settings}, earlier, progress));
  const Trial& taught = study.teacher->own;
  const Result<cv::Mat> first = ImageReader().read(study.set.files.front());
  if (!taught.model || !first || first->size() != taught.model->unwrapper().camera().image_size) return std::nullopt;
  return Trial{taught.name, taught.settings, taught.model};
}

void carryOut(Study& study, const Study& earlier, const Progress& progress) {
  const StudyRequest& request = study.request;
  const bool is_same_set = earlier.request.files == request.files &&
                           earlier.request.options.topic == request.options.topic && earlier.listed.size() > 0;
  if (is_same_set) {
    study.listed = earlier.listed;
    study.has_places = earlier.has_places;
    study.along_m = earlier.along_m;
  } else {
    listImages(study);
  }
  study.set = study.listed;
  if (study.has_places) study.set.taught = request.options.taughtOf(study.listed);

  if (const auto given = givenTrial(study, earlier, progress.step(0, 3))) {
    study.own = *given;
    study.has_given_model = true;
    if (study.has_places) study.set.taught = taughtIn(*given->model, study.set);
    unwrapImages(study, earlier, is_same_set, progress.step(1, 3));
    return test(study.own, study, progress.step(2, 3));
  }
  if (request.files.empty()) return;
  const bool is_same_input = unwrapImages(study, earlier, is_same_set, progress.step(0, 4));
  if (!study.has_places) return;

  for (size_t i = 0; i < study.set.size(); ++i) {
    if (study.set.taught[i] && study.panoramas[i]) study.taught_images.push_back(i);
  }
  const bool is_same_lesson = is_same_input && earlier.taught_images == study.taught_images;
  const auto earlier_like = [&](const Settings& settings) {
    const bool is_own = (earlier.own.settings.method == Method::kMorph) == (settings.method == Method::kMorph);
    return !is_same_lesson || earlier.has_given_model ? Trial() : is_own ? earlier.own : earlier.other;
  };
  const Settings other = request.settings.method == Method::kMorph ? Settings::paper() : Settings();
  study.own = tryOut(study, request.settings, earlier_like(request.settings), progress.step(1, 4));
  study.other = tryOut(study, other, earlier_like(other), progress.step(2, 4));
  if (study.own.model && !study.along_m.empty() && study.taught_images.size() <= kMostOverlapViews) {
    study.overlap = study.own.model->overlap(progress.step(3, 4));
  }
}

}  // namespace

Study Study::of(const StudyRequest& request, const Study& earlier, const Progress& progress) {
  if (earlier.teacher && earlier.teacher->request.files == request.files)
    return of(request, *earlier.teacher, progress);
  Study study{.request = request, .is_bag = request.files.contains("file") && isBag(request.files.at("file"))};
  if (const auto done = guarded([&] { carryOut(study, earlier, progress); }); !done)
    study.failure = done.error().what();
  if (!study.own.estimates.empty()) {
    study.images = study.has_places ? comparisonTable(study.set, study.own.estimates)
                                    : toTable(study.set.files, study.own.estimates);
  }
  return study;
}

const Trial* Study::linearTrial() const {
  for (const Trial* trial : {&own, &other}) {
    if (trial->model && trial->settings.method != Method::kMorph) return trial;
  }
  return nullptr;
}

std::vector<std::string> Study::notes() const {
  std::vector<std::string> notes = own.model ? own.model->notes() : std::vector<std::string>();
  notes.insert(notes.end(), listed.notes.begin(), listed.notes.end());
  const auto is_bad = [](const Result<cv::Mat>& panorama) { return !panorama; };
  if (const auto bad = std::ranges::count_if(panoramas, is_bad); bad > 0) {
    notes.push_back(fmt::format("{} of {} images are left out. {}", bad, panoramas.size(),
                                std::ranges::find_if(panoramas, is_bad)->error().what()));
  }
  if (!has_places && !own.model && set.size() > 0) {
    notes.emplace_back(teacher && teacher->own.model
                           ? "these pictures have another size than the taught ones, so they are not located"
                           : "these pictures have no poses. To locate them, open a taught set or a model; to teach "
                             "from them, list them in "
                             "a table with file, x_m and y_m");
  }
  if (own.model && !has_given_model && taught_images.size() == set.size())
    notes.emplace_back("every image is taught, so none tests the model. Set Teach every to 2 to see its errors");
  if (own.model && own.settings.auto_size)
    notes.push_back(fmt::format("the automatic width is {} px", unwrapper->size().width));
  return notes;
}

}  // namespace cairn::omni
