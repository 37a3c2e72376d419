#pragma once

#include "devices/robot/driver.h"

namespace cairn::devices {

std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);

/// A ROS robot is reached by WebSocket. For the others, `host:port` and `tcp://host` mean TCP, and all else a serial
/// port.
std::unique_ptr<Link> makeLink(const RobotSettings& settings, const std::string& port);

}  // namespace cairn::devices
