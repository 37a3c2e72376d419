#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "app/experiments/route/trials.h"
#include "core/common/text.h"
#include "core/formats/route/drive_files.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/range/analysis.h"
#include "core/route/follow.h"
#include "core/route/route_file.h"

namespace cairn::route {
namespace {

using cli::Call;

std::optional<stereo::StereoRig> rigOf(const Call& call) {
  if (!call.has("calibration")) return std::nullopt;
  return orThrow(stereo::loadCalibration(call.text("calibration")));
}

LoadedDrive driveOf(const Call& call, const std::string& log, const Cameras& taught = {}) {
  DriveFiles files{.log = log, .options = cli::logOptionsOf(call), .gives_panoramas = call.has("panoramas")};
  for (const std::string& table : call.texts("pictures")) files.pictures.emplace_back(table);
  files.rig = rigOf(call);
  files.taught = taught;
  if (call.has("view")) {
    const std::string view = lowered(call.text("view"));
    if (view != "ahead" && view != "panorama")
      throw cli::UsageError(fmt::format("--view takes ahead or panorama, not {}", excerpt(view)));
    files.looks_ahead = view == "ahead";
    files.gives_panoramas = !files.looks_ahead;
  }
  LoadedDrive loaded = orThrow(loadDrive(files, cli::terminalProgress()));
  for (const std::string& text : loaded.notes) cli::note(fmt::format("{}: {}", log, text));
  return loaded;
}

std::vector<RouteMark> marksOf(const Call& call) {
  std::vector<RouteMark> marks;
  for (const std::string& text : call.texts("mark")) {
    const size_t equals = text.rfind('=');
    const auto route_m = equals == std::string::npos ? std::nullopt : toNumber(text.substr(equals + 1));
    if (!route_m) throw cli::UsageError(fmt::format("--mark takes NAME=METRES, not {}", excerpt(text)));
    marks.push_back({text.substr(0, equals), *route_m});
  }
  return marks;
}

void teachRoute(const Call& call) {
  const std::string& log = call.arguments().front();
  const auto settings = call.settings<Settings>(tuning());
  const std::vector<RouteMark> marks = marksOf(call);
  range::Method landmarks;
  if (call.has("range-settings")) landmarks.settings = orThrow(range::loadSettings(call.text("range-settings")));
  if (landmarks.settings.needsModel())
    throw Error("{}: these settings need a trained model; teach with robust ones", call.text("range-settings"));
  const LoadedDrive loaded = driveOf(call, log);
  Route route = orThrow(teachWith(landmarks, loaded.drive, settings, loaded.marks, cli::terminalProgress()), log);
  for (const RouteMark& mark : marks) orThrow(route.addMark(mark));
  orThrow(saveRoute(route, call.text("out")));
  cli::print(toCsv(summaryTable(route)));
}

void followRoute(const Call& call) {
  if (call.has("changes") && call.has("belief")) throw cli::UsageError("give either --changes or --belief");
  const auto settings = call.settings<Settings>(tuning());
  const auto route = std::make_shared<const Route>(orThrow(loadRoute(call.arguments()[0])));
  const std::string& log = call.arguments()[1];
  const Journey journey =
      orThrow(follow(route, driveOf(call, log, route->cameras).drive, settings, cli::terminalProgress()), log);
  if (call.has("changes")) return call.deliver(changeTable(journey.changes));
  call.deliver(call.has("belief") ? beliefTable(journey) : fixTable(journey));
}

void runRouteExperiment(const Call& call) {
  TrialPlan plan{.settings = call.settings<Settings>(tuning())};
  plan.length_m = call.number("length", 20, 500).value_or(plan.length_m);
  plan.trials = call.integer("trials", 1, 1000).value_or(plan.trials);
  plan.seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000'000).value_or(1));
  if (call.has("sensors")) plan.sensors = splitAt(call.text("sensors"), ",");
  cli::print(toCsv(orThrow(runTrials(plan, call.text("out"), cli::terminalProgress()))));
}

std::vector<cli::Command> routeCommands() {
  const auto with_cameras = [](std::vector<cli::Option> options) {
    options.insert(
        options.end(),
        {{"pictures", "TABLE", "Panoramas or pairs taken on the drive; may be repeated. By default a recording's own."},
         {"view", "KIND", "ahead: the pictures are an ordinary camera's. panorama: they are already unwrapped."},
         {"panoramas", "", "The pictures are already unwrapped."},
         {"calibration", "FILE", "Of the stereo cameras."}});
    return options;
  };
  return {{.name = "route teach",
           .arguments = "LOG",
           .fewest_arguments = 1,
           .most_arguments = 1,
           .summary = "Build a route from one drive: a range log, a recording, or a table of pictures with odometry.",
           .options = with_cameras(
               {{"out", "ROUTE", "Where to write the route.", true},
                {"range-settings", "FILE", "Pick the range landmarks with these settings, as from range tune."},
                {"mark", "NAME=METRES", "Name the place so far along the route; may be repeated."}}),
           .tuning = &tuning(),
           .parameters = {&LogOptions::schema()},
           .run = teachRoute},
          {.name = "route follow",
           .arguments = "ROUTE LOG",
           .fewest_arguments = 2,
           .most_arguments = 2,
           .summary = "Say for each record of a drive where on the route the robot is, or that it cannot tell.",
           .options = with_cameras({{"changes", "", "List the places that have changed since teaching instead."},
                                    {"belief", "", "List the rival places and their probabilities instead."}}),
           .tuning = &tuning(),
           .parameters = {&LogOptions::schema()},
           .run = followRoute},
          {.name = "experiment route",
           .summary = "Teach and repeat simulated routes with drift and a moved box, with each sensor alone and fused.",
           .options = {{"out", "DIR", "Where to write the tables.", true},
                       {"trials", "COUNT", "By default 20."},
                       {"length", "METRES", "Of each route; by default 50."},
                       {"seed", "NUMBER", "Of the first trial; by default 1."},
                       {"sensors", "LIST", "Any of sonar, laser, panorama, stereo, ahead and fused; by default all."}},
           .tuning = &tuning(),
           .run = runRouteExperiment}};
}

std::optional<Table> inspectRoute(const Call& /*call*/, const Path& path) {
  if (!isRouteFile(path)) return std::nullopt;
  return summaryTable(orThrow(loadRoute(path)));
}

const cli::Registration kRouteCommands(routeCommands, inspectRoute);

}  // namespace
}  // namespace cairn::route
