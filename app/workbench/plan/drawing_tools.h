#pragma once

#include "app/workbench/plan/plan_tool.h"

namespace cairn::plan {

/// Drags from a place to where another pass drew the same place.
std::unique_ptr<PlanTool> tieTool(PlanState& state, Canvas& canvas);
/// Shows the loop closures, and strikes out the one that is clicked.
std::unique_ptr<PlanTool> strikeTool(PlanState& state, Canvas& canvas);
/// Drags along a wall, which then becomes level or upright.
std::unique_ptr<PlanTool> straightenTool(PlanState& state, Canvas& canvas);
std::unique_ptr<PlanTool> cropTool(PlanState& state, Canvas& canvas);
std::unique_ptr<PlanTool> eraseTool(PlanState& state, Canvas& canvas);
std::unique_ptr<PlanTool> originTool(PlanState& state, Canvas& canvas);

/// The doubtful stretches of a drawn plan, in its pixels.
std::vector<QPolygonF> doubtfulStretches(const PlanWork& work);

}  // namespace cairn::plan
