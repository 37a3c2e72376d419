#include "app/workbench/stereo/top_view.h"

#include <QPainter>

#include "widgets/labels.h"
#include "widgets/plot_chart.h"

namespace cairn::stereo {
namespace {

constexpr double kSigmasDrawn = 2;

/// Forward is up, and so left is to the left.
QPointF groundPoint(double azimuth_rad, double level_m) {
  return level_m * QPointF(-std::sin(azimuth_rad), std::cos(azimuth_rad));
}

QPointF groundPoint(const Position& place, double further_m = 0) {
  return groundPoint(place.azimuth_rad, std::max(place.distance_m + further_m, 0.0) * std::cos(place.elevation_rad));
}

void drawRangeRings(QPainter& painter, const Viewport& viewport, double reach_m, Labels& labels) {
  const QPointF origin = viewport.toView({});
  const double step_m = roundStep(reach_m / 4, 1);
  painter.setBrush(Qt::NoBrush);
  for (int ring = 1; ring * step_m < reach_m + step_m; ++ring) {
    const double radius = ring * step_m * viewport.zoom();
    painter.setPen(viewport.theme.grid());
    painter.drawEllipse(origin, radius, radius);
    labels.tryAt(origin + QPointF(0, 9 - radius), QString("%1 m").arg(ring * step_m));
  }
}

void drawFromAbove(QPainter& painter, const Viewport& viewport, const Snapshot& snapshot, double reach_m,
                   std::optional<size_t> selected) {
  const Theme& theme = viewport.theme;
  const auto ray_end = [&](double side) {
    return viewport.toView(groundPoint(snapshot.azimuth_rad + side * snapshot.view_angle_rad / 2, 3 * reach_m));
  };
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.colour(Hue::kSky, 0.12));
  painter.drawPolygon(QPolygonF({viewport.toView({}), ray_end(1), ray_end(0), ray_end(-1)}));
  Labels labels(painter, viewport.rect(), theme);
  for (const ShownLandmark& landmark : snapshot.landmarks)
    labels.keepClear(viewport.toView(groundPoint(*landmark.position)), 3);
  drawRangeRings(painter, viewport, reach_m, labels);
  drawRobot(painter, viewport.toView({}), {0, -1}, theme);

  for (size_t i = 0; i < snapshot.landmarks.size(); ++i) {
    const Position& place = *snapshot.landmarks[i].position;
    const QPointF centre = viewport.toView(groundPoint(place));
    painter.setPen(QPen(theme.colour(Hue::kOrange), 3, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(viewport.toView(groundPoint(place, -kSigmasDrawn * place.sigma_m)),
                     viewport.toView(groundPoint(place, kSigmasDrawn * place.sigma_m)));
    painter.setPen(i == selected && !viewport.is_figure ? QPen(theme.colour(Hue::kBlue), 5) : QPen(Qt::NoPen));
    painter.setBrush(theme.colour(Hue::kRed));
    painter.drawEllipse(centre, 2.5, 2.5);
    labels.tryBeside(centre, QString::number(snapshot.landmarks[i].number));
  }
}

}  // namespace

TopView::TopView() : Canvas("from-above", Up::kWorld) {
  connect(this, &Canvas::clicked, this, [this](QPointF scene) {
    const auto apart = [&](const ShownLandmark& landmark) {
      return QLineF(groundPoint(*landmark.position), scene).length() * viewport().zoom();
    };
    const auto nearest = std::ranges::min_element(snapshot_->landmarks, {}, apart);
    if (nearest != snapshot_->landmarks.end() && apart(*nearest) < 12)
      Q_EMIT landmarkClicked(static_cast<size_t>(nearest - snapshot_->landmarks.begin()));
  });
}

void TopView::present(const SnapshotPointer& snapshot, std::optional<size_t> selected) {
  snapshot_ = snapshot;
  setTable(snapshot->table);
  setHint(snapshot->eyes ? "Distances need a calibration, or a focal length and a baseline."
                         : "The landmarks from above");
  if (!snapshot->is_stored_scan && (snapshot->view_angle_rad == 0 || !snapshot->eyes)) return setExtent({});

  QPolygonF points({QPointF(), QPointF(0, 0.1)});
  for (const ShownLandmark& landmark : snapshot->landmarks) points << groundPoint(*landmark.position);
  // In whole steps, so that the view does not tremble from frame to frame.
  const QRectF bounds = points.boundingRect();
  const double step_m = roundStep(std::max(bounds.width(), bounds.height()) / 8, 1);
  const auto outwards = [&](double length_m) { return step_m * std::ceil(length_m / step_m + 0.3); };
  const double half_m = outwards(std::max(-bounds.left(), bounds.right()));
  const double reach_m = outwards(bounds.bottom());
  setExtent({QPointF(-half_m, bounds.top() - step_m / 2), QPointF(half_m, reach_m)});
  setLegend({{"landmark", Symbol::kDot, Hue::kRed}, {"± 2 sd", Symbol::kLine, Hue::kOrange}}, snapshot->simulated);
  setPainting([=](QPainter& painter, const Viewport& viewport) {
    drawFromAbove(painter, viewport, *snapshot, std::max(reach_m, half_m), selected);
  });
}

}  // namespace cairn::stereo
