#include "widgets/picture_view.h"

#include <QPainter>

namespace cairn {

PictureView::PictureView(const QString& name, QWidget* parent) : Canvas(name, Up::kPicture, parent) {
  setTool(this);
  setPainting([this](QPainter& painter, const Viewport& viewport) {
    // Seen closely, pixels should show as pixels.
    painter.setRenderHint(QPainter::SmoothPixmapTransform, viewport.zoom() < 3);
    painter.drawImage(viewport.scene_to_view.mapRect(QRectF(picture_.rect())), picture_);
    if (overlay_) overlay_(painter, viewport);
  });
}

void PictureView::setPicture(const QImage& picture) {
  picture_ = picture;
  setExtent(picture.rect());
}

void PictureView::setOverlay(Painting overlay) {
  overlay_ = std::move(overlay);
  update();
}

void PictureView::setHandles(std::vector<QPointF> handles) {
  handles_ = std::move(handles);
  update();
}

bool PictureView::press(const Pointer& pointer) {
  for (dragged_ = 0; dragged_ < handles_.size(); ++dragged_) {
    if (QLineF(viewport().toView(handles_[dragged_]), pointer.view).length() > 9) continue;
    Q_EMIT dragBegan();
    return true;
  }
  return false;
}

void PictureView::drag(const Pointer& pointer) { Q_EMIT handleDragged(dragged_, pointer.scene); }

void PictureView::release(const Pointer& /*pointer*/) { Q_EMIT dragEnded(); }

void PictureView::paint(QPainter& painter, const Viewport& viewport) {
  painter.setPen(QPen(Qt::white, 1.5));
  painter.setBrush(viewport.theme.colour(Hue::kOrange));
  for (const QPointF& handle : handles_) painter.drawEllipse(viewport.toView(handle), 5.0, 5.0);
}

}  // namespace cairn
