#pragma once

#include "core/formats/log/log_file.h"

namespace cairn {

/// Many sensors say "no echo" by a largest value that their log does not declare. Makes such readings no echo, and the
/// value the rig's reach if nothing lies beyond it.
void repairUndeclaredNoEcho(LoadedLog& loaded);

}  // namespace cairn
