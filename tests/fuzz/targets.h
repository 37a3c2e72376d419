#pragma once

#include <string_view>

#include "core/common/files.h"

namespace cairn::fuzz {

/// Gives the bytes to one parser: ros1, mcap, sqlite, message, carmen or table. `scratch` is a folder to write in.
/// Returns whether they were accepted. Anything but a result or an Error is a fault.
bool feed(std::string_view target, std::string_view bytes, const Path& scratch);

}  // namespace cairn::fuzz
