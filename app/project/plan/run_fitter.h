#pragma once

#include "app/project/workspace.h"

namespace cairn::plan {

bool canFitCurrentRun(Workspace& workspace);
/// Pins the run to the plan by its own readings, in one undo step. Dropped if either is changed before it is done.
void fitCurrentRun(Workspace& workspace);

}  // namespace cairn::plan
