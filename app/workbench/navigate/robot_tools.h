#pragma once

#include "app/project/navigate/navigate_state.h"
#include "app/workbench/plan/plan_tool.h"

namespace cairn::navigate {

/// Tells the robot with the controls where it is: press there, and drag the way that it faces.
std::unique_ptr<plan::PlanTool> hintTool(plan::PlanState& plan, NavigateState& state, Canvas& canvas);
/// Draws a keep-out zone: a rectangle by a drag, or any shape by a click on each corner.
std::unique_ptr<plan::PlanTool> zoneTool(plan::PlanState& plan, Canvas& canvas);

/// Lets a simulated robot be dragged about the plan with the Select tool, or turned with Shift.
void allowCarrying(NavigateState& state, Canvas& canvas);

}  // namespace cairn::navigate
