#include "widgets/path_painting.h"

#include <QPainter>
#include <bit>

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

void drawEchoes(QPainter& painter, const RangeLog& log, std::pair<size_t, size_t> records, double reach_m, size_t most,
                const std::function<QPointF(size_t, Point)>& to_view) {
  const std::vector<Sensor>& sensors = log.rig().sensors;
  std::vector<Point> directions;
  directions.reserve(sensors.size());
  for (const Sensor& sensor : sensors) directions.push_back(unitVector(sensor.mount.heading_rad));
  // On a fixed grid of records, so that the echoes do not flicker as the cursor moves.
  const size_t step = std::bit_ceil((records.second - records.first) * sensors.size() / most + 1);
  QPolygonF echoes;
  for (size_t record = (records.first + step - 1) / step * step; record < records.second; record += step) {
    const QPointF origin = to_view(record, {});
    const QPointF forward = to_view(record, {1, 0}) - origin;
    const QPointF left = to_view(record, {0, 1}) - origin;
    for (size_t i = 0; i < sensors.size(); ++i) {
      const double range_m = log.rangesM(record)[i];
      const Point echo = sensors[i].mount.position + range_m * directions[i];
      if (range_m < reach_m) echoes << origin + echo.x_m * forward + echo.y_m * left;
    }
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.drawPoints(echoes);
  painter.setRenderHint(QPainter::Antialiasing);
}

}  // namespace cairn
