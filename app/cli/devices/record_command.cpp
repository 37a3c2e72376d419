#include "app/cli/devices/guarded_drive.h"
#include "core/common/text.h"

namespace cairn::devices {
namespace {

constexpr double kFirstDataS = 15;
constexpr double kLongestRecordingS = 86'400;
// A sensor that gives nothing for this long has stopped.
constexpr double kLongestGapS = 2;

RobotSettings sensorOf(const cli::Call& call) {
  if (call.has("sensor") == call.has("robot")) throw cli::UsageError("give either --sensor NAME or --robot NAME");
  const auto settings = settingsOf<RobotSettings>(call);
  if (call.has("robot")) return settings;
  const auto named = RobotSettings::schema().changed(settings, {{"robot", call.text("sensor")}});
  if (!named) {
    std::vector<std::string> names = {"text"};
    for (const RobotTraits& traits : std::span(allDevices()).subspan(allRobots().size())) names.push_back(traits.name);
    throw cli::UsageError(fmt::format("--sensor takes one of {}, not {}", joined(names), excerpt(call.text("sensor"))));
  }
  return *named;
}

void record(const cli::Call& call) {
  const double duration_s = call.number("seconds", 0, kLongestRecordingS).value();
  const RobotSettings settings = sensorOf(call);
  const bool has_ranges = settings.traits().role != RobotTraits::Role::kCamera;
  auto cameras = settingsOf<CameraSettings>(call);
  if (!has_ranges) cameras.camera = call.text("port");

  std::string failure;
  LiveRobot robot(settings, call.text("port"));
  const RobotState& state = robot.state();
  QObject::connect(&robot, &LiveRobot::noticed, [&](const QString& text) {
    if (text.toStdString() != state.failure) cli::note(text.toStdString());
  });
  QObject::connect(&robot, &LiveRobot::recordingFailed, [&](const QString& text) { failure = text.toStdString(); });
  const auto camera = [&] { return robot.cameraState().value_or(CameraState()); };
  const auto has_ended = [&] { return state.phase == Phase::kClosed || camera().has_ended || !failure.empty(); };

  if (has_ranges && !waitUntil([&] { return has_ended() || !state.log.empty(); }, kFirstDataS))
    throw Error("{}: no range readings come", call.text("port"));
  if (state.phase == Phase::kClosed) throw Error("{}", state.failure);
  // Before the camera opens, so that its first frame is kept too.
  orThrow(robot.startRecording(call.text("out"), true));
  robot.connectCamera(cameras);
  if (!cameras.camera.empty()) {
    waitUntil([&] { return has_ended() || camera().heard_s > kNever || !camera().failure.empty(); }, kFirstDataS);
    if (camera().heard_s == kNever)
      throw Error("{}", camera().failure.empty() ? cameras.camera + ": no pictures come" : camera().failure);
    if (!camera().refusals.empty()) cli::note(camera().refusals);
  }

  waitUntil(has_ended, duration_s);
  const CameraState last = camera();
  robot.connectCamera({});
  orThrow(robot.stopRecording());
  if (has_ranges && steadyS() - state.started_s - state.log.timesS().back() > kLongestGapS)
    failure = "no more ranges came";
  if (!cameras.camera.empty() && !last.has_ended && steadyS() - last.heard_s > kLongestGapS)
    failure = "no more pictures came";
  if (state.phase != Phase::kConnected) failure = state.failure;
  if (!last.failure.empty() && last.failure != kVideoEnded) failure = last.failure;
  if (!failure.empty()) throw Error("the recording in {} is cut short: {}", call.text("out"), failure);
  const auto frame = robot.frames()->newest();
  cli::print(toCsv(Table::of({"property", "value"}, {{"sensor", state.identity.model},
                                                     {"simulated", state.identity.simulated ? "yes" : "no"},
                                                     {"records", state.log.size()},
                                                     {"frames", frame ? static_cast<size_t>(frame->number) : 0},
                                                     {"travel_m", rounded(state.log.lengthM(), 3)},
                                                     {"bad_packets", state.health.bad_packets}})));
}

std::vector<cli::Command> recordCommands() {
  return {{.name = "record",
           .summary = "Record a lidar, a camera or a board that prints, without a robot. Nothing is armed.",
           .options = {{"sensor", "NAME", "rplidar, rplidar-a2, rplidar-c1, ld06, ld19, camera or text."},
                       {"port", "PORT", "A serial port or host:port; for a camera, its device or a video file.", true},
                       {"seconds", "S", "How long to record.", true},
                       {"out", "DIR", "The folder for the recording.", true}},
           .parameters = {&RobotSettings::schema(), &CameraSettings::schema()},
           .run = record}};
}

const cli::Registration kRecordCommands(recordCommands);

}  // namespace
}  // namespace cairn::devices
