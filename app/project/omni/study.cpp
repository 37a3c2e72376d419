#include "app/project/omni/study.h"

#include "core/formats/bag/bag.h"

namespace cairn::omni {

/// One stage of a study, which is worked out again only for another input.
template <class Output, class... Inputs>
struct StudyStage {
  std::optional<std::tuple<Inputs...>> input;
  std::shared_ptr<const Output> output;

  const Output& of(const std::tuple<Inputs...>& now, const std::function<Output()>& compute) {
    if (input != now) output = std::make_shared<const Output>(compute());
    input = now;
    return *output;
  }
};

/// A stage's input names the stages before it by their outputs.
struct StudyStages {
  using Listed = std::shared_ptr<const ImageSet>;
  using Panoramas = std::vector<Result<cv::Mat>>;
  using Lesson = std::pair<std::shared_ptr<const Panoramas>, std::vector<size_t>>;

  StudyStage<ImageSet, std::map<std::string, Path>, std::string> listed;
  StudyStage<std::vector<double>, Listed> along_m;
  StudyStage<Model, Path> stored_model;
  StudyStage<Camera, Listed, Values, bool> camera;
  StudyStage<Panoramas, Listed, Camera, cv::Size> panoramas;
  /// Of the linear methods, and of morphing.
  std::array<StudyStage<Trial, Lesson, Settings>, 2> trials;
};

namespace {

/// The overlap measure compares every taught view with every other.
constexpr size_t kMostOverlapViews = 1000;
constexpr size_t kMostRoutePieces = 1000;

ImageSet listImages(const StudyRequest& request) {
  if (request.files.contains("file")) return orThrow(loadImageSet(request.files.at("file"), request.options.topic));
  std::vector<std::string> paths;
  for (const auto& [role, path] : request.files) paths.push_back(path.string());
  ImageSet set{.path = paths.empty() ? Path() : Path(paths[0]), .files = imagesIn(paths)};
  set.places.resize(set.size());
  set.taught.resize(set.size());
  return set;
}

/// Empty for an area.
std::vector<double> distancesAlong(const ImageSet& set) {
  const std::vector<Point> positions = positionsOf(set.places);
  if (!isRoute(set.places, Mesh::of(positions))) return {};
  std::vector<double> along_m = {0};
  for (size_t i = 1; i < positions.size(); ++i)
    along_m.push_back(along_m.back() + length(positions[i] - positions[i - 1]));
  return along_m;
}

/// Of the route's point nearest to `position`. Beyond its ends the route runs straight on.
double distanceAlong(const Study& study, Point position) {
  const std::vector<Viewpoint>& places = study.set.places;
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
  Trial trial{nameOf(settings), settings};
  std::vector<View> views;
  for (const size_t image : study.taught_images) views.push_back({*study.panoramas[image], study.set.places[image]});
  const bool keeps_size =
      earlier.model && Settings::schema().firstChangedStage(earlier.model->settings(), settings) > kImage;
  const auto model = keeps_size ? earlier.model->retuned(settings, progress.step(0, 2))
                                : Model::train(std::move(views), *study.unwrapper, settings, progress.step(0, 2));
  if (!model) return {trial.name, settings, {}, model.error().what()};
  trial.model = *model;
  test(trial, study, progress.step(1, 2));
  return trial;
}

Unwrapper unwrapperOf(const Study& study, StudyStages& stages, const Progress& progress) {
  const auto& [options, settings] = std::tie(study.request.options, study.request.settings);
  const auto find = [&study, &progress] {
    return cameraOf(study.set.files, study.request.options.hintFor(study.set.path), progress.step(0, 10));
  };
  const Camera& camera = stages.camera.of({stages.listed.output, options.mirror, options.panoramas}, find);
  const int width_px = settings.auto_size && study.has_places
                           ? smallestGoodWidth(tryWidths(study.set.taughtPart(), camera, settings, progress))
                           : settings.width_px;
  return orThrow(Unwrapper::of(camera, width_px), study.set.path.string());
}

/// The stored model, or else the teacher's if the pictures are of its size.
std::optional<Trial> givenTrial(Study& study, StudyStages& stages, const Study& earlier, const Progress& progress) {
  const StudyRequest& request = study.request;
  if (!request.model_file.empty()) {
    const Model& model = stages.stored_model.of({request.model_file},
                                                [&] { return orThrow(Model::load(request.model_file, progress)); });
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

void carryOut(Study& study, StudyStages& stages, const Study& earlier, const Progress& progress) {
  const StudyRequest& request = study.request;
  study.has_places = request.files.contains("file");
  study.set = stages.listed.of({request.files, request.options.topic}, [&] { return listImages(request); });
  if (study.has_places) {
    study.along_m = stages.along_m.of({stages.listed.output}, [&] { return distancesAlong(study.set); });
    study.set.taught = request.options.taughtOf(study.set);
  }
  const auto given = givenTrial(study, stages, earlier, progress.step(0, 4));
  if (!given && request.files.empty()) return;
  study.has_given_model = given.has_value();
  study.unwrapper = given ? given->model->unwrapper() : unwrapperOf(study, stages, progress.step(0, 4));
  study.panoramas =
      stages.panoramas.of({stages.listed.output, study.unwrapper->camera(), study.unwrapper->size()},
                          [&] { return unwrapAll(study.set.files, *study.unwrapper, progress.step(0, 4)); });
  if (given) {
    study.own = *given;
    if (study.has_places) study.set.taught = taughtIn(*given->model, study.set);
    return test(study.own, study, progress.step(1, 2));
  }
  if (!study.has_places) return;

  for (size_t i = 0; i < study.set.size(); ++i) {
    if (study.set.taught[i] && study.panoramas[i]) study.taught_images.push_back(i);
  }
  const StudyStages::Lesson lesson{stages.panoramas.output, study.taught_images};
  const auto trial_of = [&](const Settings& settings, const Progress& own) {
    auto& stage = stages.trials.at(settings.method == Method::kMorph ? 1 : 0);
    return stage.of({lesson, settings}, [&] {
      return tryOut(study, settings, stage.input && std::get<0>(*stage.input) == lesson ? *stage.output : Trial(), own);
    });
  };
  study.own = trial_of(request.settings, progress.step(1, 4));
  study.other =
      trial_of(request.settings.method == Method::kMorph ? Settings::paper() : Settings(), progress.step(2, 4));
  if (study.own.model && !study.along_m.empty() && study.taught_images.size() <= kMostOverlapViews) {
    study.overlap = study.own.model->overlap(progress.step(3, 4));
  }
}

}  // namespace

Study Study::of(const StudyRequest& request, const Study& earlier, const Progress& progress) {
  if (earlier.teacher && earlier.teacher->request.files == request.files)
    return of(request, *earlier.teacher, progress);
  Study study{.request = request, .is_bag = request.files.contains("file") && isBag(request.files.at("file"))};
  const auto stages = std::make_shared<StudyStages>(earlier.stages ? *earlier.stages : StudyStages());
  study.stages = stages;
  if (const auto done = guarded([&] { carryOut(study, *stages, earlier, progress); }); !done)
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
  notes.insert(notes.end(), set.notes.begin(), set.notes.end());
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
    notes.emplace_back("every image is taught, so none tests the model");
  if (own.model && own.settings.auto_size)
    notes.push_back(fmt::format("the automatic width is {} px", unwrapper->size().width));
  return notes;
}

}  // namespace cairn::omni
