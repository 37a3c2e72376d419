#pragma once

#include "devices/emulation/emulator.h"

namespace cairn::devices {

/// A PTU-D46, which starts with echo and wordy replies.
std::unique_ptr<Emulator> makePtuEmulator();
/// A Maestro with 6 channels and its default limits, in USB Dual Port mode.
std::unique_ptr<Emulator> makeMaestroEmulator();

}  // namespace cairn::devices
