#pragma once

#include "app/project/workspace.h"

namespace cairn::plan {

/// Adds a simulated corridor with several passes, each pinned to it.
void addDemo(Workspace& workspace);

}  // namespace cairn::plan
