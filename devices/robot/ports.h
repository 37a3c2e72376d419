#pragma once

#include "devices/robot/robot_settings.h"

namespace cairn::devices {

/// A serial port or a camera of this computer, as the system describes it.
struct Port {
  std::string path;
  /// What it calls itself; may be empty.
  std::string name;
  /// Zero unless it is a USB serial port.
  int usb_vendor = 0;
  int usb_product = 0;
  bool is_camera = false;

  /// The kinds that usually come with its USB chip, the commonest first. Many robots share one, so it is a hint only.
  [[nodiscard]] std::vector<RobotKind> likelyKinds() const;
  /// Such as "a lidar"; empty if nothing is likely.
  [[nodiscard]] std::string guess() const;
};

/// USB serial ports come first. No port is opened for this, and pseudo-terminals are not among them.
std::vector<Port> listPorts();

}  // namespace cairn::devices
