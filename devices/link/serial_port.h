#pragma once

#include <string>

#include "core/common/result.h"
#include "devices/link/link.h"

class QSerialPort;

namespace cairn::devices {

/// Opens for 8 bits without parity or flow control, and drops what was waiting.
[[nodiscard]] Result<void> openSerialPort(QSerialPort& serial, const std::string& port, SerialFormat format);

/// Why a device that exists cannot be opened. The system gives one error for both causes.
std::string whyDenied(const std::string& port, bool may_access, std::string_view group);

/// An emulator marks its pseudo-terminal, so that what comes from it is labelled as simulated.
void markAsSimulated(int descriptor);
bool isMarkedAsSimulated(int descriptor);

}  // namespace cairn::devices
