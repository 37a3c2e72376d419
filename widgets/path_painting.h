#pragma once

#include <span>

#include "widgets/canvas.h"

namespace cairn {

/// Draws the part of a path that is in view, with the painter's pen. `travel` ascends, and no two points lie further
/// apart in the scene than `units_per_travel` times its difference; so what is out of view or too fine is skipped.
void drawPath(QPainter& painter, const Viewport& viewport, std::span<const double> travel, double units_per_travel,
              const std::function<QPointF(size_t)>& scene_point);

}  // namespace cairn
