#pragma once

#include "devices/emulation/emulator.h"

namespace cairn::devices::rosbridge {

/// A full circle of beams, mounted at 90 degrees as on a TurtleBot 4.
Rig emulatedLaser();

/// `chassis` must outlive it.
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);

}  // namespace cairn::devices::rosbridge
