#pragma once

#include "widgets/canvas.h"

namespace cairn {

/// A picture with something drawn over it and handles to drag. The scene is the picture's pixels, with (0, 0) at the
/// top left corner of the first.
class PictureView : public Canvas, private CanvasTool {
  Q_OBJECT

 public:
  explicit PictureView(const QString& name, QWidget* parent = nullptr);

  void setPicture(const QImage& picture);
  [[nodiscard]] const QImage& picture() const { return picture_; }
  void setOverlay(Painting overlay);
  void setHandles(std::vector<QPointF> handles);

 Q_SIGNALS:
  void dragBegan();
  void handleDragged(size_t index, QPointF scene);
  void dragEnded();

 private:
  bool press(const Pointer& pointer) override;
  void drag(const Pointer& pointer) override;
  void release(const Pointer& pointer) override;
  void paint(QPainter& painter, const Viewport& viewport) override;

  QImage picture_;
  Painting overlay_;
  std::vector<QPointF> handles_;
  size_t dragged_ = 0;
};

}  // namespace cairn
