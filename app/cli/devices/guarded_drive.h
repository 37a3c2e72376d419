#pragma once

#include "app/cli/command.h"
#include "devices/runtime/live_robot.h"

namespace cairn::devices {

/// Runs the event loop. False if the time ran out.
bool waitUntil(const std::function<bool()>& condition, double timeout_s);
/// `state` is a LiveRobot's. Throws Error if none come.
void awaitReadings(const RobotState& state);
/// Waits for the robot to stand, and then for the link to close.
void stopAndLeave(LiveRobot& robot);

/// The defaults, changed by the options that were given.
template <class Settings>
Settings settingsOf(const cli::Call& call) {
  return orThrow(Settings::schema().changed({}, call.given(Settings::schema())));
}

/// The options of a command that drives, besides those of RobotSettings, followed by its `own`.
std::vector<cli::Option> driveOptions(const std::vector<cli::Option>& own);

/// Connects, records, arms, runs the procedure to its end and stops. Then it prints a summary, or throws Error if the
/// drive was refused or cut short. `make` is called before the robot is armed.
Ending driveAndRecord(const cli::Call& call, const std::function<Procedure(LiveRobot&)>& make);

}  // namespace cairn::devices
