#include <iostream>

#include "app/cli/devices/guarded_drive.h"
#include "core/common/text.h"
#include "devices/runtime/wheel_calibration.h"

namespace cairn::devices {
namespace {

constexpr double kComeToRestS = 5;

std::string answerTo(const std::string& prompt) {
  cli::note(prompt);
  std::string line;
  if (!std::getline(std::cin, line)) throw Error("the calibration was broken off");
  return line;
}

/// The robot is armed for this alone, and never while the program waits for the user.
void driveLeg(LiveRobot& robot, WheelCalibration& calibration, WheelCalibration::Leg leg) {
  const RobotState& state = robot.state();
  std::optional<Ending> ending;
  const QObject listener;
  QObject::connect(&robot, &LiveRobot::procedureEnded, &listener, [&](const Ending& ended) { ending = ended; });
  orThrow(robot.arm());
  orThrow(robot.run(calibration.begin(leg, state)));
  waitUntil([&] { return ending.has_value(); }, std::numeric_limits<double>::infinity());
  robot.stop();
  if (!waitUntil([&] { return !state.armed && !state.may_be_moving; }, kComeToRestS))
    throw Error("the robot did not confirm the stop. {}", state.identity.on_lost_link);
  if (ending.value().kind != Ending::Kind::kFinished) throw Error("the drive was cut short: {}", ending.value().text);
}

void calibrateWheels(const cli::Call& call) {
  auto settings = settingsOf<RobotSettings>(call);
  if (!call.has("robot")) settings.robot = RobotKind::kText;
  WheelCalibration calibration(settings);
  LiveRobot robot(settings, call.text("port"));
  awaitReadings(robot.state());
  for (const auto leg : {WheelCalibration::Leg::kStraight, WheelCalibration::Leg::kTurn}) {
    answerTo(fmt::format("{} Press Enter to start.", WheelCalibration::preparationFor(leg)));
    driveLeg(robot, calibration, leg);
    const std::string answer = answerTo(std::string(WheelCalibration::questionAfter(leg)));
    const auto measured = toNumber(trimmed(answer));
    if (!measured) throw Error("{} is not a number", excerpt(answer));
    orThrow(calibration.measure(*measured, robot.state()));
  }
  stopAndLeave(robot);
  const RobotSettings& found = calibration.result();
  cli::note(
      fmt::format("from now on, add --distance-scale {} --turn-scale {}", found.distance_scale, found.turn_scale));
  cli::print(toCsv(Table::of({"distance_scale", "turn_scale"}, {{found.distance_scale, found.turn_scale}})));
}

std::vector<cli::Command> wheelsCommands() {
  return {{.name = "calibrate-wheels",
           .summary = "Drive a text robot 1 m and turn it once, ask what it really did, and print its wheel scales.",
           .options = {{"port", "PORT", "A serial port, or host:port for TCP.", true}},
           .parameters = {&RobotSettings::schema()},
           .run = calibrateWheels}};
}

const cli::Registration kWheelsCommands(wheelsCommands);

}  // namespace
}  // namespace cairn::devices
