#pragma once

class QMenu;

namespace cairn {
class MainWindow;
}

namespace cairn::devices {

/// The gamepad and the wheel calibration, which act on the robot that has the controls.
void addHardwareActions(MainWindow& window, QMenu& menu);

}  // namespace cairn::devices
