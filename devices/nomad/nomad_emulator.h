#pragma once

#include "devices/emulation/emulator.h"

namespace cairn::devices::nomad {

/// `chassis` must outlive it.
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);

}  // namespace cairn::devices::nomad
