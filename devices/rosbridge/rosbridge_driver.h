#pragma once

#include "devices/robot/driver.h"

namespace cairn::devices::rosbridge {

/// A ROS 1 or ROS 2 robot, through rosbridge. Nothing is published before the robot has been armed.
std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);

}  // namespace cairn::devices::rosbridge
