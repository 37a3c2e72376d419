#pragma once

#include "devices/robot/driver.h"

namespace cairn::devices::pioneer {

/// A Pioneer 2 or 3, under P2OS, AROS or ARCOS.
std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);

}  // namespace cairn::devices::pioneer
