#include "app/workbench/navigate/robot_painter.h"

#include <QPainter>
#include <QPainterPath>

#include "app/workbench/plan_backdrop.h"
#include "core/formats/text/qt_text.h"

namespace cairn::navigate {
namespace {

constexpr double kSmallestHalfWidthPx = 5;
constexpr Body kUnknownBody = Body::round(0.2);

QColor inkOf(Hue hue, double opacity = 1) { return PlanBackdrop::colour(hue, opacity); }

}  // namespace

QTransform transformOf(const Pose& pose) {
  return QTransform::fromTranslate(pose.position.x_m, pose.position.y_m).rotateRadians(pose.heading_rad);
}

QTransform worldToView(const plan::Frame& frame, const Viewport& viewport) {
  const QTransform sheet_to_scene =
      QTransform::fromTranslate(0, frame.height_px).scale(1 / frame.m_per_px, -1 / frame.m_per_px);
  return transformOf(frame.origin).inverted() * sheet_to_scene * viewport.scene_to_view;
}

void RobotPainter::drawBody(const Pose& pose, const Body& body, const QPen& pen, const QBrush& brush) const {
  const Body& shown = body.half_width_m > 0 ? body : kUnknownBody;
  const double enlarged = std::max(1.0, kSmallestHalfWidthPx / (shown.half_width_m * pixelsPerM()));
  QPainterPath outline;
  outline.addRoundedRect(
      QRectF(-shown.back_m, -shown.half_width_m, shown.back_m + shown.front_m, 2 * shown.half_width_m), shown.corner_m,
      shown.corner_m);
  const QTransform to_view = QTransform::fromScale(enlarged, enlarged) * transformOf(pose) * world_to_view_;
  painter_.setPen(pen);
  painter_.setBrush(brush);
  painter_.drawPath(to_view.map(outline));
  painter_.drawLine(to_view.map(QLineF(0, 0, 1.5 * shown.front_m, 0)));
}

void RobotPainter::drawName(const Pose& pose, const Body& body, const QString& name) const {
  const double radius_px = std::max(body.half_width_m * pixelsPerM(), kSmallestHalfWidthPx);
  drawLabel(painter_, toView(pose.position) + QPointF(radius_px, -radius_px) / 2, name, Theme());
}

void RobotPainter::drawLine(std::span<const Point> line, const QPen& pen) const {
  QPolygonF points;
  for (const Point& place : line) {
    // A wide pen is slow on places that are closer than it is wide.
    const QPointF next = toView(place);
    if (points.empty() || &place == &line.back() || (next - points.back()).manhattanLength() > 3) points << next;
  }
  painter_.setPen(pen);
  painter_.drawPolyline(points);
}

void RobotPainter::drawZone(const Zone& zone) const {
  QPolygonF corners;
  for (const Point corner : zone) corners << toView(corner);
  painter_.setPen(QPen(inkOf(Hue::kRed), 1.5));
  painter_.setBrush(QBrush(inkOf(Hue::kRed, 0.7), Qt::BDiagPattern));
  painter_.drawPolygon(corners);
}

void RobotPainter::drawReadings(const RangeLog& log, const Pose& pose) const {
  const Rig& rig = log.rig();
  const bool is_laser = rig.isLaser();
  const auto ranges_m = log.rangesM(log.size() - 1);
  QPolygonF echoes;
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(inkOf(Hue::kSky, 0.22));
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    if (std::isnan(ranges_m[i])) continue;
    const Pose sensor = pose.toOuter(rig.sensors[i].mount);
    const auto end = [&](double aside_rad) { return toView(sensor.toOuter(ranges_m[i] * unitVector(aside_rad))); };
    if (is_laser) {
      echoes << end(0);
    } else {
      const double half_rad = std::max(rig.beam_rad / 2, radians(2));
      painter_.drawConvexPolygon(QPolygonF({toView(sensor.position), end(-half_rad), end(0), end(half_rad)}));
    }
  }
  painter_.setPen(QPen(inkOf(Hue::kSky), 3));
  painter_.drawPoints(echoes);
}

void RobotPainter::drawTruth(const Truth& truth) const {
  painter_.setPen(QPen(inkOf(Hue::kInk), 1));
  painter_.setBrush(inkOf(Hue::kYellow));
  for (const sim::Box& box : truth.surroundings.boxes()) {
    painter_.drawPolygon((transformOf(box.centre) * world_to_view_)
                             .map(QPolygonF(QRectF(-box.length_m / 2, -box.width_m / 2, box.length_m, box.width_m))));
  }
  const double radius_px = std::max(sim::Walker::kRadiusM * pixelsPerM(), 3.0);
  for (const sim::Walker& walker : truth.surroundings.walkers())
    painter_.drawEllipse(toView(walker.position), radius_px, radius_px);
  drawBody(truth.pose, truth.body, QPen(inkOf(Hue::kInk), 1.5), inkOf(Hue::kYellow, 0.6));
}

void RobotPainter::drawEstimate(const Monitor::Watched& watched) const {
  const locate::Estimate& estimate = watched.where.estimate;
  if (!estimate.isLocated()) {
    if (watched.where.path.empty()) return;
    const Pose last = watched.where.path.back();
    drawBody(last, watched.body, QPen(inkOf(Hue::kRed), 2, Qt::DotLine), inkOf(Hue::kRed, 0.15));
    return drawName(last, watched.body, toQt(watched.name + ": LOST, last located here"));
  }
  const Pose pose = watched.pose();
  drawReadings(watched.log, watched.where.origin.toOuter(watched.log.pose(watched.log.size() - 1)));
  const cv::Matx33d& spread = estimate.covariance;
  const double mean = (spread(0, 0) + spread(1, 1)) / 2;
  const double half_difference = std::hypot((spread(0, 0) - spread(1, 1)) / 2, spread(0, 1));
  QPainterPath ellipse;
  ellipse.addEllipse({}, 2 * std::sqrt(mean + half_difference), 2 * std::sqrt(std::max(mean - half_difference, 0.0)));
  const Pose axes{pose.position, std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2};
  drawBody(pose, watched.body, QPen(inkOf(Hue::kBlue), 2), inkOf(Hue::kBlue, 0.35));
  painter_.setPen(QPen(inkOf(Hue::kPurple), 1));
  painter_.setBrush(inkOf(Hue::kPurple, 0.3));
  painter_.drawPath((transformOf(axes) * world_to_view_).map(ellipse));
  drawName(pose, watched.body, toQt(watched.name));
}

void RobotPainter::drawMission(const Dispatcher::Mission& mission) const {
  const RoundReport& report = mission.report;
  if (mission.ending.empty()) {
    drawLine(report.path, QPen(inkOf(Hue::kGreen), 2.5));
    QPolygonF obstacles;
    for (const Point obstacle : report.obstacles) obstacles << toView(obstacle);
    painter_.setPen(QPen(inkOf(Hue::kPurple), 3));
    painter_.drawPoints(obstacles);
  }
  for (const Change& change : report.changes) {
    painter_.setPen(QPen(inkOf(Hue::kOrange), 2.5));
    painter_.setBrush(Qt::NoBrush);
    painter_.drawEllipse(toView(change.place), 12.0, 12.0);
    drawLabel(painter_, toView(change.place) + QPointF(8, 0),
              std::array{"new", "still there", "gone"}.at(static_cast<size_t>(change.kind)), Theme());
  }
}

void RobotPainter::drawProposal(const Dispatcher::Proposal& proposal) const {
  const Polyline& path = proposal.path;
  drawLine(path, QPen(inkOf(Hue::kGreen), 2.5, Qt::DashLine));
  const Pose end{path.back(), directionOf(path.back() - path[path.size() - 2])};
  drawBody(end, proposal.floor->body(), QPen(inkOf(Hue::kGreen), 2), Qt::NoBrush);
}

}  // namespace cairn::navigate
