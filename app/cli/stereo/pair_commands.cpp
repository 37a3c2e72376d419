#include "app/cli/command.h"
#include "core/formats/picture.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/formats/stereo/evaluation.h"
#include "core/formats/stereo/file_names.h"
#include "core/formats/stereo/pair_source.h"
#include "core/stereo/pipeline.h"
#include "core/stereo/tuning.h"

namespace cairn::cli {
namespace {

stereo::PairSource openPairs(const Call& call) {
  const auto& files = call.arguments();
  return orThrow(
      stereo::PairSource::open(files[0], files.size() > 1 ? files[1] : "", call.texts("topic"), terminalProgress()));
}

std::optional<stereo::StereoRig> rigOf(const Call& call, const stereo::PairSource& source) {
  const auto& schema = stereo::RigOptions::schema();
  auto rig = orThrow(source.chooseRig(call.text("calibration"), orThrow(schema.changed({}, call.given(schema)))));
  // Calibration files with a wrong baseline are common, and nothing in the pictures can reveal one.
  if (rig)
    note(fmt::format("the baseline is {:.4g} m, and the focal length {:.5g} px", *rig->baselineM(), rig->focal_px));
  return rig;
}

void detectLandmarks(const Call& call) {
  const auto settings = call.settings<stereo::Settings>(stereo::tuning());
  stereo::PairSource source = openPairs(call);
  stereo::Pipeline pipeline(settings, rigOf(call, source));
  const Progress progress = terminalProgress();
  std::vector<stereo::LocatedLandmark> sightings;
  size_t refused = 0;
  for (size_t frame = 0; frame < source.size(); ++frame) {
    progress.step(frame, source.size()).report(0);
    const Result<void> done = guarded([&] {
      const stereo::NamedPair pair = orThrow(source.pair(frame));
      for (stereo::LocatedLandmark sighting : orThrow(pipeline.process(pair.pictures), pair.name)) {
        sighting.frame = frame;
        sightings.push_back(sighting);
      }
    });
    if (source.size() == 1) orThrow(done);
    if (!done) note(done.error().what());
    refused += done ? 0 : 1;
  }
  if (refused < source.size()) call.deliver(sightingTable(std::move(sightings)));
  if (refused > 0) throw Error("{} of {} pairs were refused", refused, source.size());
}

void calibrateRig(const Call& call) {
  const auto board = orThrow(stereo::Chessboard::parse(call.text("board"), call.text("square")));
  stereo::PairSource source = openPairs(call);
  const auto load = [&](size_t index) { return orThrow(source.pair(index)); };
  const stereo::Calibration calibration = orThrow(stereo::calibrate(source.size(), load, board, terminalProgress()));
  orThrow(saveRig(calibration.rig, call.text("out")));
  print(toCsv(describe(calibration)));
}

void rectifyPairs(const Call& call) {
  stereo::PairSource source = openPairs(call);
  const std::optional<stereo::StereoRig> rig = rigOf(call, source);
  if (!rig) throw UsageError("rectifying needs --calibration");
  stereo::Pipeline pipeline({}, rig);
  const Path folder = call.text("out");
  const Progress progress = terminalProgress();
  std::vector<Table::Row> rows;
  for (size_t frame = 0; frame < source.size(); ++frame) {
    progress.step(frame, source.size()).report(0);
    const stereo::NamedPair pair = orThrow(source.pair(frame));
    const stereo::PicturePair rectified = orThrow(guarded([&] { return pipeline.rectify(pair.pictures); }), pair.name);
    const Path left = folder / fmt::format("rectified-left-{:06}.png", frame);
    const Path right = folder / fmt::format("rectified-right-{:06}.png", frame);
    orThrow(makeFolder(folder));
    orThrow(savePicture(rectified.left, left));
    orThrow(savePicture(rectified.right, right));
    rows.push_back({frame, left.string(), right.string()});
  }
  print(toCsv(Table::of({"frame", "left", "right"}, rows)));
}

void evaluatePairs(const Call& call) {
  const auto& files = call.arguments();
  std::vector<stereo::TruthFiles> scenes;
  if (files.size() == 3 && !stereo::isFolder(files[0])) {
    scenes.push_back({files[0], files[0], files[1], files[2]});
  } else {
    for (const std::string& folder : files)
      std::ranges::copy(orThrow(stereo::findScenes(folder)), std::back_inserter(scenes));
  }
  for (stereo::TruthFiles& scene : scenes) {
    if (call.has("calibration")) scene.calibration = call.text("calibration");
  }
  const stereo::EvaluationOptions options{call.number("levels", 0.001, 65536),
                                          call.integer("trials", 0, 100).value_or(1),
                                          static_cast<uint64_t>(call.integer("seed", 0, 1'000'000'000).value_or(1))};
  call.deliver(
      orThrow(evaluate(scenes, call.settings<stereo::Settings>(stereo::tuning()), options, terminalProgress())));
}

std::vector<Command> pairCommands() {
  const Option calibration{"calibration", "FILE", "A calibration of Cairn, OpenCV, ROS, Kalibr, KITTI or Middlebury."};
  const Option topic{"topic", "NAME", "A camera of a ROS bag; give it twice, the left one first."};
  return {
      {.name = "stereo detect",
       .arguments = "LEFT [RIGHT]",
       .fewest_arguments = 1,
       .most_arguments = 2,
       .summary =
           "Find landmarks and their distances in two pictures, folders or videos, in side-by-side frames or in a bag.",
       .options = {calibration, topic},
       .tuning = &stereo::tuning(),
       .parameters = {&stereo::RigOptions::schema()},
       .run = detectLandmarks},
      {.name = "stereo calibrate",
       .arguments = "LEFT [RIGHT]",
       .fewest_arguments = 1,
       .most_arguments = 2,
       .summary = "Calibrate two fixed cameras from pairs that show a chessboard.",
       .options = {{"board", "CxR", "The board's inner corners each way, such as 9x6.", true},
                   {"square", "LENGTH", "The side of a square with its unit, such as 25mm.", true},
                   {"out", "FILE", "Where to write the calibration.", true},
                   topic},
       .run = calibrateRig},
      {.name = "stereo rectify",
       .arguments = "LEFT [RIGHT]",
       .fewest_arguments = 1,
       .most_arguments = 2,
       .summary = "Write rectified copies of pairs.",
       .options = {calibration, topic, {"out", "DIR", "Where to write the pictures.", true}},
       .parameters = {&stereo::RigOptions::schema()},
       .run = rectifyPairs},
      {.name = "stereo evaluate",
       .arguments = "FOLDER... | LEFT RIGHT TRUTH",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary = "Score the landmarks of rectified pairs against true disparities.",
       .options = {calibration,
                   {"levels", "N", "Grey levels of the truth for one pixel of disparity; 256 for 16 bits."},
                   {"trials", "N",
                    "How often to disturb each pair to measure repeatability; 1 by default, 0 for never."},
                   {"seed", "N", "Draws other disturbances."}},
       .tuning = &stereo::tuning(),
       .run = evaluatePairs}};
}

std::optional<Table> inspectCalibration(const Call& /*call*/, const Path& path) {
  if (!stereo::isCalibration(path)) return std::nullopt;
  return describe(orThrow(stereo::loadCalibration(path)));
}

const Registration kPairCommands(pairCommands, inspectCalibration);

}  // namespace
}  // namespace cairn::cli
