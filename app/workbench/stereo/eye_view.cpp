#include "app/workbench/stereo/eye_view.h"

#include <QPainter>

#include "widgets/labels.h"

namespace cairn::stereo {
namespace {

constexpr double kLandmarkRadius = 6;

void drawInhibited(QPainter& painter, const Viewport& viewport, const Snapshot& snapshot, Eye eye) {
  for (const InhibitedRegion& region : snapshot.inhibited) {
    const double radius = region.radius_px * viewport.zoom();
    painter.setPen(QPen(viewport.theme.colour(Hue::kSky, 0.3 + 0.6 * region.strength), 1));
    painter.setBrush(viewport.theme.colour(Hue::kSky, 0.2 * region.strength));
    painter.drawEllipse(viewport.toView(toScene(region.centres[eye])), radius, radius);
  }
}

/// White around the colour keeps it visible on any picture.
void drawRing(QPainter& painter, QPointF centre, double radius, const QColor& colour) {
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(Qt::white, 3.5), QPen(colour, 2)}) {
    painter.setPen(pen);
    painter.drawEllipse(centre, radius, radius);
  }
}

/// A label drops its distance where there is no room for it.
void drawLabels(QPainter& painter, const Viewport& viewport,
                const std::vector<std::pair<QPointF, const ShownLandmark*>>& landmarks, bool distances) {
  Labels labels(painter, viewport.rect(), viewport.theme);
  for (const auto& [centre, landmark] : landmarks) labels.keepClear(centre, kLandmarkRadius);
  for (const auto& [centre, landmark] : landmarks) {
    const QString number = QString::number(landmark->number);
    if (distances && landmark->position &&
        labels.tryBeside(centre, number + QString(": %1 m").arg(landmark->position->distance_m, 0, 'f', 2)))
      continue;
    labels.drawBeside(centre, number);
  }
}

void drawOverlays(QPainter& painter, const Viewport& viewport, const Snapshot& snapshot, const Overlays& overlays,
                  Eye eye) {
  const QRectF picture = viewport.scene_to_view.mapRect(QRectF(snapshot.pictures[eye].rect()));
  if (overlays.heat && !snapshot.heat[eye].isNull()) {
    painter.drawImage(viewport.scene_to_view.mapRect(QRectF({}, snapshot.heat[eye].size() * kCellPx)),
                      snapshot.heat[eye]);
  }
  painter.save();
  painter.setClipRect(picture);
  if (overlays.inhibited) drawInhibited(painter, viewport, snapshot, eye);
  if (snapshot.target)
    drawRing(painter, viewport.toView(toScene((*snapshot.target)[eye])), 2 * kLandmarkRadius,
             viewport.theme.colour(Hue::kGreen));
  if (overlays.focus && !viewport.is_figure) {
    drawRing(painter, viewport.toView(toScene((*overlays.focus)[eye])), 2 * kLandmarkRadius,
             viewport.theme.colour(Hue::kBlue));
  }
  painter.restore();

  std::vector<std::pair<QPointF, const ShownLandmark*>> in_sight;
  for (const ShownLandmark& landmark : snapshot.landmarks) {
    const QPointF centre = viewport.toView(toScene(landmark.pixels[eye]));
    if (!picture.contains(centre) || !viewport.rect().contains(centre)) continue;
    drawRing(painter, centre, kLandmarkRadius, viewport.theme.colour(Hue::kRed));
    in_sight.emplace_back(centre, &landmark);
  }
  drawLabels(painter, viewport, in_sight, overlays.distances && eye == kLeft);
}

}  // namespace

EyeView::EyeView(Eye eye) : PictureView(eye == kLeft ? "left-eye" : "right-eye"), eye_(eye) {
  setToolTip("Click a place to learn which features make it salient, or why it is no landmark.");
}

void EyeView::present(const SnapshotPointer& snapshot, const Overlays& overlays) {
  std::vector<LegendEntry> legend = {
      {eye_ == kLeft ? "left eye's landmarks" : "right eye's", Symbol::kRing, Hue::kRed}};
  if (overlays.heat && eye_ == kRight) legend.push_back({"saliency", Symbol::kPatch, Hue::kOrange});
  if (overlays.inhibited && eye_ == kRight) legend.push_back({"inhibited", Symbol::kPatch, Hue::kSky});
  if (snapshot->target && eye_ == kLeft) legend.push_back({"target", Symbol::kRing, Hue::kGreen});
  setPicture(snapshot->pictures[eye_]);
  setLegend(legend, snapshot->simulated);
  setTable(snapshot->table);
  setOverlay([snapshot, overlays, eye = eye_](QPainter& painter, const Viewport& viewport) {
    drawOverlays(painter, viewport, *snapshot, overlays, eye);
  });
}

}  // namespace cairn::stereo
