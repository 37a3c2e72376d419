#pragma once

#include "devices/robot/driver.h"

namespace cairn::devices::kteam {

/// A Khepera I or II or an original Koala, by SerCom.
std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host);

}  // namespace cairn::devices::kteam
