#pragma once

#include <QImage>
#include <QPolygonF>
#include <optional>

class QPainter;

namespace cairn {

/// Curves that have a point in every pixel column, as a picture. Such a curve is only a strip in each column, and
/// setting those pixels is many times faster than stroking its zigzag.
class DenseLayer {
 public:
  /// Starts empty, to cover `area` of a device with this many pixels to a unit.
  void begin(const QRectF& area, double pixel_ratio);
  /// In the device's units, with ascending x; a NaN leaves a gap. With `base`, the strips reach to that y.
  void add(const QPolygonF& points, const QColor& colour, std::optional<double> base = {});
  void drawOn(QPainter& painter) const;

 private:
  QRectF area_;
  double ratio_ = 1;
  QImage image_;
  bool empty_ = true;
};

}  // namespace cairn
