#pragma once

#include "devices/emulation/emulator.h"
#include "devices/robot/driver.h"

// A ROS 1 or ROS 2 robot, through rosbridge. Nothing is published before the robot has been armed.
namespace cairn::devices::rosbridge {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);
/// A full circle of beams, mounted at 90 degrees as on a TurtleBot 4.
Rig emulatedLaser(const TwinOptions& options);

inline RobotTraits anyRobot() {
  return {.name = "ros",
          .title = "ROS robot",
          .body = Body::round(0.25),
          .limit = {0.3, 0.8},
          .top_speed_m_per_s = 2,
          .network_port = 9090,
          .speaks_ros = true,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator,
          .emulated_rig = emulatedLaser};
}

inline RobotTraits rolland() {
  return {.name = "rolland",
          .title = "Rolland (ROS)",
          .layout = "rolland",
          .body = {0.62, 0.52, 0.37, 0.1},
          .limit = {0.3, 0.4},
          .top_speed_m_per_s = 1.5,
          .network_port = 9090,
          .speaks_ros = true,
          .make_driver = makeDriver,
          .make_emulator = makeEmulator};
}

}  // namespace cairn::devices::rosbridge
