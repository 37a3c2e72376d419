#include "app/cli/devices/guarded_drive.h"
#include "devices/runtime/gamepad_steering.h"

namespace cairn::devices {
namespace {

constexpr double kAwaitPadS = 1;

void teleoperate(const cli::Call& call) {
  if (!call.has("robot")) throw cli::UsageError("--robot NAME is missing");
  const auto settings = settingsOf<RobotSettings>(call);
  const auto limit_m_per_s = call.number("speed-limit", 0.01, settings.traits().top_speed_m_per_s);
  const auto tell = [](const QString& text) { cli::note(text.toStdString()); };
  QPointer<LiveRobot> controlled;
  GamepadSteering pad(orThrow(openPadSource()), [&] { return controlled.data(); });
  QObject::connect(&pad, &GamepadSteering::noticed, tell);
  if (!waitUntil([&] { return pad.hasPad(); }, kAwaitPadS)) throw Error("no gamepad is plugged in");

  LiveRobot robot(settings, call.text("port"));
  const RobotState& state = robot.state();
  bool was_ended = false;
  QString recording_failure;
  QObject::connect(&robot, &LiveRobot::noticed, tell);
  QObject::connect(&robot, &LiveRobot::recordingFailed, [&](const QString& text) { recording_failure = text; });
  QObject::connect(&pad, &GamepadSteering::stopped, &robot, [&](bool by_button) { was_ended |= by_button; });
  QObject::connect(&pad, &GamepadSteering::markPressed, &robot, [&] {
    if (const auto name = robot.mark()) cli::note(*name + " is set");
  });
  if (limit_m_per_s) robot.setSpeedLimit(*limit_m_per_s);
  awaitReadings(state);
  orThrow(robot.startRecording(call.text("out"), true));
  robot.connectCamera(settingsOf<CameraSettings>(call));
  if (!state.identity.has_watchdog) cli::note(state.identity.on_lost_link);

  orThrow(robot.arm());
  controlled = &robot;
  waitUntil([&] { return !state.armed || !recording_failure.isEmpty(); }, std::numeric_limits<double>::infinity());
  const std::string cause = state.disarmed_because.empty() ? "the gamepad was lost" : state.disarmed_because;
  const std::string camera_failure = robot.cameraState().value_or(CameraState()).failure;
  stopAndLeave(robot);

  const Result<void> recorded = robot.stopRecording();
  if (state.may_be_moving) throw Error("the robot did not confirm the stop. {}", state.identity.on_lost_link);
  orThrow(recorded);
  if (!recording_failure.isEmpty()) throw Error("{}", recording_failure.toStdString());
  if (!was_ended) throw Error("the drive was cut short: {}", cause);
  if (!camera_failure.empty()) throw Error("pictures are missing from the recording: {}", camera_failure);
  cli::print(toCsv(Table::of({"property", "value"}, {{"robot", state.identity.model},
                                                     {"records", state.log.size()},
                                                     {"travel_m", rounded(state.log.lengthM(), 3)},
                                                     {"marks", robot.marks().size()}})));
}

std::vector<cli::Command> teleopCommands() {
  return {{.name = "teleop",
           .summary = "Arm a robot, and record while a gamepad drives it. The pad's B button ends the drive.",
           .options = driveOptions({}),
           .parameters = {&RobotSettings::schema(), &CameraSettings::schema()},
           .run = teleoperate}};
}

const cli::Registration kTeleopCommands(teleopCommands);

}  // namespace
}  // namespace cairn::devices
