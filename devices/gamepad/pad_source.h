#pragma once

#include <string>

namespace cairn::devices {

/// What a gamepad says at one moment.
struct PadState {
  /// New at each plug-in; negative without a pad.
  int instance = -1;
  std::string name;
  /// Of the left stick, from -1 to 1.
  double forward = 0;
  double left = 0;
  bool holds_dead_man = false;
  bool is_battery_empty = false;
  /// Since the last poll, however briefly.
  bool pressed_stop = false;
  bool pressed_mark = false;
};

/// What the gamepad plugin offers: the first pad that is plugged in. It belongs to the thread that made it.
class PadSource {
 public:
  virtual ~PadSource() = default;
  virtual PadState poll() = 0;
};

}  // namespace cairn::devices
