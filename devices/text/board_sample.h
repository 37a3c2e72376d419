#pragma once

#include "core/common/result.h"
#include "devices/link/link.h"

namespace cairn::devices::text {

/// Listens to a board that only prints numbers, and gives its first lines as a CSV table without a header. It sends
/// nothing, and runs the thread's event loop meanwhile.
[[nodiscard]] Result<std::string> sampleLines(Link& link);

}  // namespace cairn::devices::text
