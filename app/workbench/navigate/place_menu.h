#pragma once

#include "app/project/navigate/navigate_state.h"
#include "widgets/canvas.h"

class QMenu;

namespace cairn::navigate {

/// Adds what can be done at a place of the plan's view: send the robot, add a stop, change the simulated world.
void addPlaceActions(QMenu& menu, NavigateState& state, const Canvas& view, QPointF in_view);
/// An entry for each kind of robot that can be simulated on the plan, at `place` if it is given.
void addSimulateActions(QMenu& menu, NavigateState& state, std::optional<Point> place);

}  // namespace cairn::navigate
