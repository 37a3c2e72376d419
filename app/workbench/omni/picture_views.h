#pragma once

#include "app/project/omni/glimpser.h"
#include "widgets/picture_view.h"

namespace cairn::omni {

/// The camera's image, with handles for the mirror's centre, its rings, forward and the edges of each strut.
class MirrorView : public PictureView {
  Q_OBJECT

 public:
  MirrorView();

  void showImage(const Glimpse& glimpse);
  void showMirror(const std::optional<Mirror>& mirror, bool is_adjustable);

 Q_SIGNALS:
  void adjusted(const cairn::Values& changes);

 private:
  void moveHandle(size_t handle, QPointF scene);
  void paintMirror(QPainter& painter, const Viewport& viewport) const;
  [[nodiscard]] QPointF centre() const;
  [[nodiscard]] QPointF pointAt(double angle_deg, double radius_px) const;

  Mirror mirror_;
  std::vector<Strut> struts_;
};

/// The panorama with its sector borders, and the dropped sectors struck out.
class SectorView : public PictureView {
 public:
  SectorView();
  void showGlimpse(const Glimpse& glimpse);
};

/// The ORF weights, where the pixels that they multiply lie in the panorama.
class WeightView : public PictureView {
 public:
  WeightView();
  void showGlimpse(const Glimpse& glimpse);
};

}  // namespace cairn::omni
