#pragma once

#include "app/project/workspace.h"

namespace cairn::plan {

/// Adds a plan of the current run: as it is placed on the current plan, if it is, so that pins can mend its drift.
void drawFromRun(Workspace& workspace);
/// Adds a simulated corridor with several passes, each pinned to it.
void addDemo(Workspace& workspace);

}  // namespace cairn::plan
