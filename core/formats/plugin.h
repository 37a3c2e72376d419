#pragma once

#include <string>

namespace cairn {

/// The address of a function in one of Cairn's plugins, which hold what is too slow to load at every start.
/// Throws Error.
void* pluginEntry(const std::string& plugin, const char* function);

}  // namespace cairn
