#include "widgets/path_painting.h"

#include <QPainter>

namespace cairn {

void drawPath(QPainter& painter, const Viewport& viewport, std::span<const double> travel, double units_per_travel,
              const std::function<QPointF(size_t)>& scene_point) {
  constexpr double kFinestPixels = 3;
  constexpr double kMostSegments = 30'000;
  // Thousands of long smoothed lines are slow to draw, and a tangle gains nothing by it.
  constexpr qsizetype kMostSmoothedSegments = 4000;
  if (travel.empty()) return;
  const double pixels_per_travel = viewport.zoom() * units_per_travel;
  const double least_step =
      std::max(kFinestPixels / pixels_per_travel, (travel.back() - travel.front()) / kMostSegments);
  const QRectF view = viewport.rect();
  QList<QLineF> segments;
  QPointF from = viewport.toView(scene_point(0));
  for (size_t at = 0; at + 1 < travel.size();) {
    const double outside =
        std::max({view.left() - from.x(), from.x() - view.right(), view.top() - from.y(), from.y() - view.bottom()});
    const double step = std::max(least_step, outside / pixels_per_travel);
    const auto beyond =
        std::upper_bound(travel.begin() + static_cast<std::ptrdiff_t>(at), travel.end(), travel[at] + step);
    at = std::max(at + 1, static_cast<size_t>(beyond - travel.begin()) - 1);
    const QPointF to = viewport.toView(scene_point(at));
    if (QRectF(from, to).normalized().adjusted(-1, -1, 1, 1).intersects(view)) segments.append({from, to});
    from = to;
  }
  painter.setRenderHint(QPainter::Antialiasing, segments.size() < kMostSmoothedSegments);
  painter.drawLines(segments);
  painter.setRenderHint(QPainter::Antialiasing);
}

}  // namespace cairn
