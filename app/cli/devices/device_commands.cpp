#include <unistd.h>

#include <QCoreApplication>
#include <csignal>

#include "app/cli/command.h"
#include "app/project/devices/live_robot.h"
#include "app/project/devices/pilots.h"
#include "devices/head/head_emulators.h"

namespace cairn::devices {
namespace {

constexpr double kFirstReadingS = 15;
constexpr double kSettleS = 5;
constexpr double kLongestDriveS = 86'400;

/// Runs the event loop. False if the time ran out.
bool waitUntil(const std::function<bool()>& condition, double timeout_s) {
  for (const double deadline_s = steadyS() + timeout_s; !condition() && steadyS() < deadline_s;) {
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  return condition();
}

template <class Settings>
Settings settingsOf(const cli::Call& call) {
  return orThrow(Settings::schema().changed({}, call.given(Settings::schema())));
}

void awaitReadings(const LiveRobot& robot) {
  const RobotState& state = robot.state();
  const auto is_ready = [&] { return !state.log.empty() && steadyS() - state.health.heard_s < Guard::kSilenceS / 2; };
  if (!waitUntil([&] { return state.phase == Phase::kClosed || is_ready(); }, kFirstReadingS)) {
    throw Error("the robot sends no range readings");
  }
  if (state.phase == Phase::kClosed) throw Error("{}", state.failure);
}

void drive(const cli::Call& call) {
  if (!call.has("robot")) throw cli::UsageError("--robot NAME is missing");
  const auto settings = settingsOf<RobotSettings>(call);
  const RobotTraits& traits = settings.traits();
  const double speed_m_per_s = call.number("speed", -100, 100).value();
  const double duration_s = call.number("seconds", 0, kLongestDriveS).value();
  const double limit_m_per_s =
      call.number("speed-limit", 0.01, traits.top_speed_m_per_s).value_or(traits.limit.forward_m_per_s);

  LiveRobot robot(settings, call.text("port"));
  std::optional<Ending> ending;
  QString recording_failure;
  QObject::connect(&robot, &LiveRobot::noticed, [&](const QString& text) {
    if (text.toStdString() != robot.state().failure) cli::note(text.toStdString());
  });
  QObject::connect(&robot, &LiveRobot::procedureEnded, [&](const Ending& ended) { ending = ended; });
  QObject::connect(&robot, &LiveRobot::recordingFailed, [&](const QString& text) { recording_failure = text; });
  awaitReadings(robot);
  orThrow(robot.startRecording(call.text("out"), false));

  const RobotState& state = robot.state();
  if (!state.identity.has_watchdog) cli::note(state.identity.on_lost_link);
  if (std::abs(speed_m_per_s) > limit_m_per_s) {
    cli::note(fmt::format("the speed is held to {} m/s; --speed-limit raises that", limit_m_per_s));
  }
  robot.setSpeedLimit(limit_m_per_s);
  orThrow(robot.arm());
  orThrow(robot.run({"the drive", makeStraightPilot(speed_m_per_s, duration_s)}));
  waitUntil([&] { return ending.has_value(); }, 2 * kLongestDriveS);
  robot.stop();
  // This also gives a lost link the time to come back and carry the stop.
  waitUntil(
      [&] {
        const bool stands = !state.telemetry || std::abs(state.telemetry->velocity.forward_m_per_s) < 0.01;
        return state.phase == Phase::kClosed || (!state.armed && !state.may_be_moving && stands);
      },
      kSettleS);
  robot.leave();
  waitUntil([&] { return state.phase == Phase::kClosed; }, kSettleS);

  orThrow(robot.stopRecording());
  if (!recording_failure.isEmpty()) throw Error("{}", recording_failure.toStdString());
  if (state.may_be_moving) throw Error("the robot did not confirm the stop. {}", state.identity.on_lost_link);
  if (ending->kind == Ending::Kind::kRefused) throw Error("the drive was refused: {}", ending->text);
  if (ending->kind == Ending::Kind::kInterrupted) throw Error("the drive was cut short: {}", ending->text);
  if (ending->kind == Ending::Kind::kBlocked) cli::note("stopped early: " + ending->text);
  cli::print(toCsv(Table::of({"property", "value"}, {{"robot", state.identity.model},
                                                     {"simulated", state.identity.simulated ? "yes" : "no"},
                                                     {"records", state.log.size()},
                                                     {"travel_m", rounded(state.log.lengthM(), 3)},
                                                     {"ending", ending->text}})));
}

[[noreturn]] void serveAt(const std::string& port, const std::string& what) {
  cli::print(port + '\n');
  cli::note(fmt::format("a simulated {} is at this port until you press Ctrl+C", what));
  // A script starts its background jobs with this signal ignored.
  std::signal(SIGINT, SIG_DFL);
  while (true) pause();
}

void emulate(const cli::Call& call) {
  if (call.has("robot") == call.has("head")) throw cli::UsageError("give either --robot NAME or --head NAME");
  if (call.has("head")) {
    const bool ptu = settingsOf<HeadSettings>(call).head == HeadSettings::Kind::kPtu;
    const auto head = ptu ? makePtuEmulator() : makeMaestroEmulator();
    const EmulatorServer server(*head, Transport::kPseudoTerminal);
    serveAt(server.port(), ptu ? "PTU" : "Maestro");
  }
  const auto options = settingsOf<TwinOptions>(call);
  Twin twin(options);
  serveAt(twin.serve(call.integer("listen", 0, 65'535).value_or(0)), traitsOf(options.robot).title);
}

std::vector<cli::Command> deviceCommands() {
  return {{.name = "drive",
           .summary = "Arm a robot, drive it straight under the safety guard, stop, and leave a recording.",
           .options = {{"port", "PORT", "A serial port, host:port for TCP, or ws://host:9090 for a ROS robot.", true},
                       {"speed", "M_PER_S", "Negative drives backwards.", true},
                       {"seconds", "S", "How long to drive.", true},
                       {"out", "DIR", "The folder for the recording.", true},
                       {"speed-limit", "M_PER_S", "Replaces the guard's limit: 0.3, or less for a small robot."}},
           .parameters = {&RobotSettings::schema()},
           .run = drive},
          {.name = "emulate",
           .summary = "Print a port, and serve a simulated robot or head on it until interrupted.",
           .options = {{"head", "NAME", "In place of a robot: ptu or maestro."},
                       {"listen", "NUMBER", "The loopback port for TCP or rosbridge; by default any that is free."}},
           .parameters = {&TwinOptions::schema()},
           .run = emulate}};
}

const cli::Registration kDeviceCommands(deviceCommands);

}  // namespace
}  // namespace cairn::devices
