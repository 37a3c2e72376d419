#include "devices/gamepad/gamepad.h"

#include <utility>

#include "core/formats/plugin.h"

namespace cairn::devices {
namespace {

// Worn sticks rest this far off their centre.
constexpr double kDeadZone = 0.2;

double beyondDeadZone(double deflection) {
  return std::copysign(std::max(0.0, std::abs(deflection) - kDeadZone) / (1 - kDeadZone), deflection) + 0.0;
}

}  // namespace

Result<std::unique_ptr<PadSource>> openPadSource() {
  return guarded([] {
    std::string failure;
    std::unique_ptr<PadSource> source(
        reinterpret_cast<PadSource* (*)(std::string*)>(pluginEntry("gamepad", "cairnPadSource"))(&failure));
    if (!source) throw Error("gamepads cannot be read: {}", failure);
    return source;
  });
}

Velocity DeadMan::steer(const PadState& pad) {
  const Velocity shares{beyondDeadZone(pad.forward), beyondDeadZone(pad.left)};
  const bool is_new = std::exchange(instance_, pad.instance) != pad.instance;
  if (is_new || pad.instance < 0 || pad.is_battery_empty || pad.pressed_stop) {
    interrupt();
  } else if (!pad.holds_dead_man) {
    stage_ = Stage::kReleased;
  } else if (stage_ == Stage::kReleased && shares.isZero()) {
    stage_ = Stage::kDriving;
  }
  return stage_ == Stage::kDriving ? shares : Velocity();
}

}  // namespace cairn::devices
