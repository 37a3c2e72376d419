#pragma once

#include "devices/emulation/emulator.h"

namespace cairn::devices::kteam {

/// `chassis` must outlive it.
std::unique_ptr<Emulator> makeEmulator(const TwinOptions& options, Chassis& chassis);

}  // namespace cairn::devices::kteam
