#pragma once

#include "app/project/robots.h"

class QWidget;

namespace cairn::devices {

/// Leads the user through a text robot's wheel calibration, and gives its settings with the scales that were found.
/// Nothing if the user cancels. Throws Error for another kind of robot.
std::optional<RobotSettings> askForWheelCalibration(QWidget* parent, const Robots& robots, LiveRobot& robot);

}  // namespace cairn::devices
