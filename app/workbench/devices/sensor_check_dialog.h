#pragma once

#include "devices/runtime/live_robot.h"

class QWidget;

namespace cairn::devices {

/// Leads the user from sensor to sensor. Nothing if they cancel, or the link is lost.
std::optional<SensorOrder> askForSensorCheck(QWidget* parent, LiveRobot& robot);

}  // namespace cairn::devices
