#include "widgets/sensor_ring.h"

#include <QPainter>

#include "widgets/plot_chart.h"

namespace cairn {
namespace {

struct Beam {
  Sensor sensor;
  float range_m;
  bool used;
};

QPointF facingUp(Point place) { return {-place.y_m, place.x_m}; }

void drawRangeCircles(QPainter& painter, const Viewport& viewport, double reach_m) {
  const QPointF centre = viewport.toView({});
  const double step_m = roundStep(reach_m, 3);
  painter.setBrush(Qt::NoBrush);
  for (int i = 1; i * step_m <= reach_m; ++i) {
    const double radius = i * step_m * viewport.zoom();
    painter.setPen(viewport.theme.grid());
    painter.drawEllipse(centre, radius, radius);
    painter.setPen(viewport.theme.colour(Hue::kGrey));
    painter.drawText(centre + QPointF(2, radius - 2), QString::number(i * step_m) + " m");
  }
}

void drawBeam(QPainter& painter, const Viewport& viewport, const Beam& beam, double reach_m, double width_rad) {
  const bool echo = beam.range_m <= reach_m;
  const auto edge = [&](double angle_rad) {
    return viewport.toView(
        facingUp(beam.sensor.mount.toOuter((echo ? beam.range_m : reach_m) * unitVector(angle_rad))));
  };
  const QPolygonF wedge(
      {viewport.toView(facingUp(beam.sensor.mount.position)), edge(-width_rad / 2), edge(width_rad / 2)});
  const Hue hue = beam.used ? Hue::kBlue : Hue::kGrey;
  painter.setPen(Qt::NoPen);
  painter.setBrush(viewport.theme.colour(hue, echo ? 0.3 : 0.07));
  painter.drawConvexPolygon(wedge);
  painter.setPen(QPen(viewport.theme.colour(hue), 2));
  if (echo) painter.drawLine(wedge[1], wedge[2]);
}

}  // namespace

SensorRing::SensorRing(const QString& name, QWidget* parent) : Canvas(name, Up::kWorld, parent) {
  setHint("No readings");
}

void SensorRing::clear() {
  setExtent({});
  setTable({});
}

void SensorRing::setReadings(const Rig& rig, std::span<const float> ranges_m, double reach_m,
                             const std::vector<size_t>& used) {
  std::vector<Beam> beams;
  double radius_m = reach_m;
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    beams.push_back({rig.sensors[i], ranges_m[i], used.empty()});
    radius_m = std::max(radius_m, reach_m + length(rig.sensors[i].mount.position));
  }
  for (const size_t sensor : used) beams.at(sensor).used = true;
  const double width_rad = rig.isLaser() ? kPi / static_cast<double>(beams.size()) : radians(13);
  setExtent({-radius_m, -radius_m, 2 * radius_m, 2 * radius_m});
  setLegend(used.empty() ? std::vector<LegendEntry>() : std::vector<LegendEntry>{{"Used", Symbol::kPatch}},
            rig.simulated);
  setTable({{"sensor", "bearing_deg", "range_m"}, beams.size(), [beams](size_t i) -> Table::Row {
              return {beams[i].sensor.name, rounded(degrees(beams[i].sensor.mount.heading_rad), 3), beams[i].range_m};
            }});
  setPainting([=](QPainter& painter, const Viewport& viewport) {
    drawRangeCircles(painter, viewport, reach_m);
    for (const Beam& beam : beams) drawBeam(painter, viewport, beam, reach_m, width_rad);
    drawRobot(painter, viewport.toView({}), {0, -1}, viewport.theme);
  });
}

}  // namespace cairn
