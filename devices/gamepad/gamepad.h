#pragma once

#include <memory>

#include "core/common/drive.h"
#include "devices/gamepad/pad_source.h"

namespace cairn::devices {

/// Loads SDL.
[[nodiscard]] Result<std::unique_ptr<PadSource>> openPadSource();

/// Lets the stick through only while the dead-man button is held. Each hold must begin with a fresh press, and the
/// stick must be seen at its centre during it, so nothing that is jammed or lay on the pad ever starts a robot.
class DeadMan {
 public:
  /// In shares of the limits.
  Velocity steer(const PadState& pad);
  /// Ends the present hold, as when the robot is disarmed or another gets the controls.
  void interrupt() { stage_ = Stage::kAwaitingRelease; }

 private:
  enum class Stage { kAwaitingRelease, kReleased, kDriving };

  Stage stage_ = Stage::kAwaitingRelease;
  int instance_ = -1;
};

}  // namespace cairn::devices
