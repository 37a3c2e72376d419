#pragma once

#include "app/project/workspace.h"

namespace cairn::plan {

/// Puts a question to the user, and calls `accept` if the answer is yes.
using ScaleOffer = std::function<void(const QString& question, std::function<void()> accept)>;

bool canFitCurrentRun(Workspace& workspace);
/// Places the run on the plan by its own readings, in one undo step. Its start and pins serve as clues. Dropped if run
/// or plan is changed before it is done. If the run only fits at another scale, that is offered.
void fitCurrentRun(Workspace& workspace, const ScaleOffer& offer);

}  // namespace cairn::plan
