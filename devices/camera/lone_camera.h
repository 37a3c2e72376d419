#pragma once

#include "devices/robot/robot_settings.h"

namespace cairn::devices {

/// The entry of the catalog for a camera or a pair without a robot. Its port is the camera's name.
RobotTraits loneCamera();

/// Leads nowhere and is always up. A camera has a thread and a connection of its own.
std::unique_ptr<Link> makeIdleLink();

}  // namespace cairn::devices
