#pragma once

#include <span>

#include "core/common/range_log.h"
#include "widgets/canvas.h"

namespace cairn {

/// Draws the part of a path that is in view, with the painter's pen. `travel` ascends, and no two points lie further
/// apart in the scene than `units_per_travel` times its difference; so what is out of view or too fine is skipped.
void drawPath(QPainter& painter, const Viewport& viewport, std::span<const double> travel, double units_per_travel,
              const std::function<QPointF(size_t)>& scene_point);

/// Draws where the readings of records [first, end) ended, with the painter's pen: those within `reach_m`, thinned to
/// about `most`. `to_view` tells where a point on the robot lies at a record.
void drawEchoes(QPainter& painter, const RangeLog& log, std::pair<size_t, size_t> records, double reach_m, size_t most,
                const std::function<QPointF(size_t, Point)>& to_view);

}  // namespace cairn
