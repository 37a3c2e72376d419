#pragma once

#include <QRect>

#include "app/project/plan/plan_session.h"

// Changes to the current plan's picture. Each is one undo step, writes a new file into the project's data, and takes
// the marks and runs along. The user's own file stays as it is.
namespace cairn::plan {

/// Counter-clockwise.
void rotatePlan(Workspace& workspace, double angle_rad);
/// In the plan's pixels.
void cropPlan(Workspace& workspace, const QRect& kept);
/// What is erased becomes floor, or with `to_unknown` the grey of what was never seen.
void erasePlan(Workspace& workspace, const QRect& erased, bool to_unknown);

/// Adds an accepted mark for each cluster that has none near it. Returns how many.
size_t mergeLandmarks(Workspace& workspace, const PlanSession& session);
/// With the ticked runs that are placed on it.
void exportPlanForNav2(Workspace& workspace, const PlanSession& session, const Path& map_file);

}  // namespace cairn::plan
