#include "app/cli/command.h"
#include "app/experiments/omni/experiment.h"
#include "core/common/text.h"
#include "core/formats/omni/evaluation.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/omni/teaching.h"
#include "core/formats/picture.h"
#include "core/omni/subspace/ranking.h"

namespace cairn::cli {
namespace {

using omni::ImageSet;

/// The mirror file beside `near`, then --mirror, then the mirror's own options, each overriding what came before.
omni::CameraHint cameraHintOf(const Call& call, const Path& near) {
  if (call.has("panoramas")) return {.gives_panoramas = true};
  const omni::Mirror base =
      call.has("mirror") ? orThrow(omni::loadMirror(call.text("mirror"))) : omni::CameraHint::besides(near).mirror;
  return {.mirror = orThrow(omni::Mirror::schema().changed(base, call.given(omni::Mirror::schema())))};
}

struct Lesson {
  ImageSet set;
  omni::Settings settings;
  omni::Camera camera;

  explicit Lesson(const Call& call, const omni::Settings& base = {}) : settings(call.settings(omni::tuning(), base)) {
    const auto step = call.integer("every", 1, 1'000'000);
    set = orThrow(omni::loadImageSet(call.arguments()[0], call.text("topic")));
    for (const std::string& text : set.notes) note(text);
    if (step) set.teachEvery(static_cast<size_t>(*step));
    set = set.taughtPart();
    if (set.files.empty()) throw Error("{}: no row is marked as taught", set.path.string());
    camera = omni::cameraOf(set.files, cameraHintOf(call, set.path), terminalProgress());
  }
};

omni::Model modelOf(const Call& call) {
  const Path path = call.arguments()[0];
  const omni::Model model = orThrow(omni::Model::load(path, terminalProgress()));
  return orThrow(model.retuned(call.settings(omni::tuning(), model.settings()), terminalProgress()), path.string());
}

/// After the results are out, so that one bad image does not lose the others.
void reportBadImages(const omni::Estimates& estimates) {
  size_t count = 0;
  for (const auto& estimate : estimates) {
    if (estimate) continue;
    note(estimate.error().what());
    ++count;
  }
  if (count > 0) throw Error("{} of {} images could not be used", count, estimates.size());
}

void findOmniMirror(const Call& call) {
  const auto files = omni::imagesIn(call.arguments(), call.text("topic"));
  omni::CameraHint hint;
  if (call.has("mirror")) hint.mirror = orThrow(omni::loadMirror(call.text("mirror")));
  hint.mirror = orThrow(omni::Mirror::schema().changed(hint.mirror, call.given(omni::Mirror::schema())));
  const omni::Camera camera = omni::cameraOf(files, hint, terminalProgress());
  if (!camera.mirror) throw Error("{}: this is a panorama already, with no mirror to find", files[0].name());
  const omni::Mirror& mirror = *camera.mirror;
  const omni::Unwrapper unwrapper = orThrow(omni::Unwrapper::of(camera, omni::Settings().width_px), files[0].name());
  if (call.has("save")) orThrow(omni::saveMirror(mirror, call.text("save")));
  call.deliver(Table::of({"centre_x_px", "centre_y_px", "inner_px", "outer_px", "struts"},
                         {{mirror.centre_x_px, mirror.centre_y_px, mirror.inner_px, mirror.outer_px, mirror.struts}}));
  omni::Estimates checks;
  for (const auto& panorama : omni::unwrapAll(files, unwrapper))
    checks.push_back(panorama.map([](const cv::Mat&) { return omni::Estimate(); }));
  reportBadImages(checks);
}

void unwrapOmniImage(const Call& call) {
  const std::vector<omni::ImageFile> files{{call.arguments()[0]}};
  const omni::Camera camera = omni::cameraOf(files, cameraHintOf(call, files[0].path));
  const auto unwrapper =
      orThrow(omni::Unwrapper::of(camera, call.integer("width", 24, 8000).value_or(1440)), files[0].name());
  orThrow(savePicture(orThrow(omni::unwrapAll(files, unwrapper)[0]), call.text("out")));
}

void trainOmni(const Call& call) {
  const Lesson lesson(call);
  const omni::Model model = omni::teach(lesson.set, lesson.camera, lesson.settings, terminalProgress());
  orThrow(model.save(call.text("out")));
  for (const std::string& text : model.notes()) note(fmt::format("{}: {}", lesson.set.path.string(), text));
  const cv::Size size = model.unwrapper().size();
  print(toCsv(Table::of({"images", "situations", "width_px", "height_px"},
                        {{model.views().size(), model.situations().members.size(), size.width, size.height}})));
}

void locateOmni(const Call& call) {
  const omni::Model model = modelOf(call);
  const auto files = omni::imagesIn({call.arguments().begin() + 1, call.arguments().end()}, call.text("topic"));
  const omni::Estimates estimates = omni::locateAll(model, files, terminalProgress());
  call.deliver(omni::toTable(files, estimates));
  reportBadImages(estimates);
}

void trackOmni(const Call& call) {
  const omni::Model model = modelOf(call);
  const ImageSet sequence = orThrow(omni::loadImageSet(call.arguments()[1], call.text("topic")));
  const omni::Estimates estimates = omni::trackAll(model, sequence, terminalProgress());
  call.deliver(omni::toTable(sequence.files, estimates));
  reportBadImages(estimates);
}

void evaluateOmni(const Call& call) {
  const omni::Model model = modelOf(call);
  ImageSet set = orThrow(omni::loadImageSet(call.arguments()[1], call.text("topic")));
  set.taught = omni::taughtIn(model, set);
  const omni::Estimates estimates = omni::locateAll(model, set.files, terminalProgress());
  call.deliver(call.has("images") ? omni::comparisonTable(set, estimates) : omni::scoreTable(set, estimates));
  if (set.is_simulated) note("these images are simulated");
  reportBadImages(estimates);
}

void rankOmniFeatures(const Call& call) {
  const Lesson lesson(call, omni::Settings::paper());
  const std::string origin = lesson.set.path.string();
  if (!omni::isRoute(lesson.set.places, omni::Mesh::of(omni::positionsOf(lesson.set.places)))) {
    throw Error("{}: the overlap measure needs a route, with its rows in the order of travel", origin);
  }
  const auto views = omni::viewsOf(
      lesson.set, orThrow(omni::Unwrapper::of(lesson.camera, lesson.settings.width_px), origin), terminalProgress());
  const auto choices = call.has("rank") ? splitAt(call.text("rank"), ",") : omni::usualFeatureChoices();
  std::vector<Table::Row> rows;
  for (const auto& [name, overlap] :
       orThrow(omni::rankFeatures(views, choices, lesson.settings, terminalProgress()), origin)) {
    if (!call.has("images")) {
      rows.push_back({name, rounded(overlap.total(), 4),
                      std::ranges::count_if(overlap.ambiguities, [](double reach) { return reach > 0; })});
      continue;
    }
    for (size_t i = 0; i < views.size(); ++i) {
      rows.push_back(
          {name, lesson.set.files[i].name(), significant(overlap.radii[i], 5), significant(overlap.ambiguities[i], 5)});
    }
  }
  using Columns = std::vector<std::string>;
  call.deliver(Table::of(call.has("images") ? Columns{"features", "file", "radius", "ambiguity"}
                                            : Columns{"features", "overlap", "ambiguous_images"},
                         rows));
}

void compareOmniSizes(const Call& call) {
  const Lesson lesson(call);
  const auto trials = omni::tryWidths(lesson.set, lesson.camera, lesson.settings, terminalProgress());
  std::vector<Table::Row> rows;
  rows.reserve(trials.size());
  for (const auto& [width_px, error_m] : trials)
    rows.push_back({width_px, rounded(error_m, 5), width_px == omni::smallestGoodWidth(trials) ? 1 : 0});
  call.deliver(Table::of({"width_px", "mean_error_m", "chosen"}, rows));
}

void runOmniExperiment(const Call& call) {
  const auto seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000'000).value_or(1));
  print(toCsv(orThrow(omni::runExperiment(call.text("out"), seed, terminalProgress()))));
}

std::optional<Table> inspectOmniFile(const Call&, const Path& path) {
  std::vector<Table::Row> rows;
  if (omni::Model::isModelFile(path)) {
    const omni::Model model = orThrow(omni::Model::load(path));
    const omni::Camera& camera = model.unwrapper().camera();
    rows = {{"kind", "panorama model"},
            {"images", model.views().size()},
            {"situations", model.situations().members.size()},
            {"image_width_px", camera.image_size.width},
            {"image_height_px", camera.image_size.height}};
    for (const auto& [name, value] : omni::Settings::schema().valuesOf(model.settings()))
      rows.push_back({"--" + name, toText(value)});
  } else if (omni::isImageSet(path)) {
    const ImageSet set = orThrow(omni::loadImageSet(path));
    const std::vector<Point> positions = omni::positionsOf(set.places);
    rows = {{"kind", "image set"},
            {"images", set.size()},
            {"taught", std::ranges::count(set.taught, true)},
            {"positions", omni::countDistinct(positions)},
            {"layout", omni::isRoute(set.places, omni::Mesh::of(positions)) ? "route" : "area"},
            {"missing",
             std::ranges::count_if(set.files, [](const omni::ImageFile& file) { return !isPresent(file.path); })}};
  }
  return rows.empty() ? std::nullopt : std::optional(Table::of({"property", "value"}, rows));
}

std::vector<Command> omniCommands() {
  const Option mirror{
      "mirror", "FILE",
      "A mirror file of Cairn's or OCamCalib's. By default mirror.json beside the input, if there is one."};
  const Option panoramas{
      "panoramas", "",
      "The images are already unwrapped. Images at least 2.5 times as wide as high are taken so anyway."};
  const Option every{"every", "N", "Use only every Nth row."};
  const std::vector<const Declarations*> mirror_parameters{&omni::Mirror::schema()};
  const Tuning* tuning = &omni::tuning();
  std::vector<Command> commands{
      {.name = "omni mirror",
       .arguments = "IMAGE...",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary = "Find a mirror's centre, radii and struts in images or a video.",
       .options = {{"mirror", "FILE", "Start from this mirror file of Cairn's or OCamCalib's."},
                   {"save", "FILE", "Also write a mirror file."}},
       .parameters = mirror_parameters,
       .run = findOmniMirror},
      {.name = "omni unwrap",
       .arguments = "IMAGE",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "Turn a mirror image into a panorama.",
       .options = {{"out", "PICTURE", "Where the panorama goes.", true},
                   {"width", "PX", "Its width; by default 1440."},
                   mirror},
       .parameters = mirror_parameters,
       .run = unwrapOmniImage},
      {.name = "omni train",
       .arguments = "POSES.csv",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "Learn places from images and where they were taken.",
       .options = {{"out", "MODEL", "Where the model goes.", true}, panoramas, mirror, every},
       .tuning = tuning,
       .parameters = mirror_parameters,
       .run = trainOmni},
      {.name = "omni locate",
       .arguments = "MODEL IMAGE...",
       .fewest_arguments = 2,
       .most_arguments = kAnyNumber,
       .summary = "Tell where each image, or each frame of a video, was taken.",
       .tuning = tuning,
       .run = locateOmni},
      {.name = "omni track",
       .arguments = "MODEL ODOMETRY.csv",
       .fewest_arguments = 2,
       .most_arguments = 2,
       .summary = "Follow a sequence of images whose poses are odometry.",
       .tuning = tuning,
       .run = trackOmni},
      {.name = "omni evaluate",
       .arguments = "MODEL POSES.csv",
       .fewest_arguments = 2,
       .most_arguments = 2,
       .summary = "Score a model on images whose true poses are known.",
       .options = {{"images", "", "List each image instead of the summary."}},
       .tuning = tuning,
       .run = evaluateOmni},
      {.name = "omni overlap",
       .arguments = "POSES.csv",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "Rank features by how ambiguous they leave a route.",
       .options = {{"rank", "LIST", "The features to rank, such as intensity,edges+histogram,pca,orf."},
                   {"images", "", "List each image instead of the totals."},
                   panoramas,
                   mirror,
                   every},
       .tuning = tuning,
       .parameters = mirror_parameters,
       .run = rankOmniFeatures},
      {.name = "omni sizes",
       .arguments = "POSES.csv",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "List the held-out error at each panorama width, and the width that --auto-size takes.",
       .options = {panoramas, mirror, every},
       .tuning = tuning,
       .parameters = mirror_parameters,
       .run = compareOmniSizes},
      {.name = "experiment omni",
       .summary = "Repeat the panorama paper's corridor and doll's house in the simulator, and add a grid.",
       .options = {{"out", "DIR", "The folder for the images, models and tables.", true},
                   {"seed", "N", "Draws other rooms; by default 1."}},
       .run = runOmniExperiment}};
  for (Command& command : commands) {
    if (command.name == "omni unwrap" || command.name == "experiment omni") continue;
    command.options.push_back({"topic", "NAME", "The camera's topic, in a bag that has several."});
  }
  return commands;
}

const Registration kOmniCommands(omniCommands, inspectOmniFile);

}  // namespace
}  // namespace cairn::cli
