#pragma once

#include "devices/emulation/emulator.h"

namespace cairn::devices {

/// Carries a simulated sensor about its world at a walking pace, towards where there is room.
std::unique_ptr<Emulator> walkWith(std::unique_ptr<Emulator> sensor, Chassis& chassis);

}  // namespace cairn::devices
