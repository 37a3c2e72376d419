#pragma once

#include "devices/robot/driver.h"

namespace cairn::devices::nomad {

/// A Nomad 200, by the direct protocol of its robotd.
std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);

}  // namespace cairn::devices::nomad
