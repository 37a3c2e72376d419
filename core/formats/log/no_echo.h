#pragma once

#include "core/formats/log/log_file.h"

namespace cairn {

/// Some lasers say "no echo" by a largest value that their log does not declare. Makes that value the rig's reach.
void dropUndeclaredNoEcho(LoadedLog& loaded);

}  // namespace cairn
