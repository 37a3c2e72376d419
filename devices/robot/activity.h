#pragma once

#include "devices/robot/robot_state.h"

namespace cairn::devices {

/// What a robot has been asked to do.
struct Errand {
  /// Empty if none runs.
  std::string procedure;
  /// The procedure's own words for what it is doing; or else how the last one ended.
  std::string status;
  bool by_hand = false;
};

/// What the robot is doing and why, in lower case. It says that the robot stands only once the robot has shown so.
std::string describeActivity(const RobotState& state, const Errand& errand);

}  // namespace cairn::devices
