#include <unistd.h>

#include <csignal>
#include <thread>

#include "app/cli/devices/guarded_drive.h"
#include "core/navigate/pilots.h"
#include "devices/head/head_emulators.h"

namespace cairn::devices {
namespace {

constexpr double kLongestDriveS = 86'400;

void drive(const cli::Call& call) {
  const double speed_m_per_s = call.number("speed", -100, 100).value();
  const double duration_s = call.number("seconds", 0, kLongestDriveS).value();
  driveAndRecord(call, [&](const LiveRobot& robot) {
    if (const double limit_m_per_s = robot.state().limit.forward_m_per_s; std::abs(speed_m_per_s) > limit_m_per_s) {
      cli::note(fmt::format("the speed is held to {} m/s; --speed-limit raises that", limit_m_per_s));
    }
    return Procedure("Drive straight", makeStraightPilot(speed_m_per_s, duration_s));
  });
}

[[noreturn]] void serveAt(const std::string& port, const std::string& what, const std::function<void()>& then = {}) {
  cli::print(port + '\n');
  cli::note(fmt::format("a simulated {} is at this port until you press Ctrl+C", what));
  // A script starts its background jobs with this signal ignored.
  std::signal(SIGINT, SIG_DFL);
  if (then) then();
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
  const std::string stall = call.has("stall") ? call.text("stall") : "";
  if (call.has("stall") && stall != "to-robot" && stall != "from-robot" && stall != "both")
    throw cli::UsageError("--stall takes to-robot, from-robot or both");
  const LinkFaults faults{call.number("delay", 0, 60).value_or(0), call.number("jitter", 0, 60).value_or(0),
                          stall == "to-robot" || stall == "both", stall == "from-robot" || stall == "both"};
  const std::chrono::duration<double> sound_for(call.number("faults-after", 0, kLongestDriveS).value_or(0));
  Twin twin(options);
  const std::string port = twin.serve(call.integer("listen", 0, 65'535).value_or(0));
  serveAt(twin.hasLidar() ? port + '\n' + twin.lidarServer().port() : port, traitsOf(options.robot).title, [&] {
    std::this_thread::sleep_for(sound_for);
    twin.server().setFaults(faults);
  });
}

std::vector<cli::Command> deviceCommands() {
  return {
      {.name = "drive",
       .summary = "Arm a robot, drive it straight under the safety guard, stop, and leave a recording.",
       .options = driveOptions(
           {{"speed", "M_PER_S", "Negative drives backwards.", true}, {"seconds", "S", "How long to drive.", true}}),
       .parameters = {&RobotSettings::schema()},
       .run = drive},
      {.name = "emulate",
       .summary = "Print a port, and serve a simulated robot or head on it until interrupted. An added lidar's "
                  "port is the second line.",
       .options = {{"head", "NAME", "In place of a robot: ptu or maestro."},
                   {"listen", "NUMBER", "The loopback port for TCP or rosbridge; by default any that is free."},
                   {"delay", "S", "The link's round trip."},
                   {"jitter", "S", "The most by which chance lengthens a round trip."},
                   {"stall", "WAY", "Nothing gets through: to-robot, from-robot or both."},
                   {"faults-after", "S", "The link is sound for this long before the delay, jitter or stall begins."}},
       .parameters = {&TwinOptions::schema()},
       .run = emulate}};
}

const cli::Registration kDeviceCommands(deviceCommands);

}  // namespace
}  // namespace cairn::devices
