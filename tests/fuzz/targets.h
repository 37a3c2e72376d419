#pragma once

#include <string_view>

#include "core/common/files.h"

// Each function gives the bytes to one parser, and returns whether they were accepted. `scratch` is a folder to write
// in. Anything but a result or an Error is a fault.
namespace cairn::fuzz {

/// `target` names any of the parsers.
bool feed(std::string_view target, std::string_view bytes, const Path& scratch);

/// `target` is ros1, mcap, sqlite, message, carmen or table.
bool feedLogReader(std::string_view target, std::string_view bytes, const Path& scratch);

}  // namespace cairn::fuzz
