#include "widgets/dense_layer.h"

#include <QPainter>
#include <cmath>

namespace cairn {

void DenseLayer::begin(const QRectF& area, double pixel_ratio) {
  area_ = area;
  ratio_ = pixel_ratio;
  empty_ = true;
}

void DenseLayer::add(const QPolygonF& points, const QColor& colour, std::optional<double> base) {
  if (std::exchange(empty_, false)) {
    if (const QSize size = (area_.size() * ratio_).toSize(); image_.size() != size)
      image_ = QImage(size, QImage::Format_ARGB32_Premultiplied);
    image_.setDevicePixelRatio(ratio_);
    image_.fill(0);
  }
  const int width = image_.width();
  const int height = image_.height();
  const auto row_of = [&](double y) {
    return static_cast<int>(std::clamp((y - area_.top()) * ratio_, -1.0, 1.0 * height));
  };
  const auto column_of = [&](double x) {
    return static_cast<int>(std::clamp((x - area_.left()) * ratio_, 0.0, width - 1.0));
  };
  std::vector<std::pair<int, int>> strips(static_cast<size_t>(width), {height, -1});
  for (qsizetype i = 0; i < points.size(); ++i) {
    if (std::isnan(points[i].y())) continue;
    const QPointF& from = i > 0 && !std::isnan(points[i - 1].y()) ? points[i - 1] : points[i];
    const int last = column_of(points[i].x());
    const int columns = std::max(last - column_of(from.x()), 1);
    for (int step = 0; step < columns; ++step) {
      const auto y_after = [&](int steps) { return from.y() + (points[i].y() - from.y()) * steps / columns; };
      const auto [top, bottom] =
          std::minmax({row_of(y_after(step)), row_of(y_after(step + 1)), row_of(base.value_or(y_after(step)))});
      const int column = last - (columns - 1 - step);
      auto& strip = strips[static_cast<size_t>(column)];
      strip = {std::min(strip.first, top), std::max(strip.second, bottom)};
    }
  }
  const QRgb pixel = qPremultiply(colour.rgba());
  auto* pixels = reinterpret_cast<QRgb*>(image_.bits());
  for (int column = 0; const auto& [top, bottom] : strips) {
    for (int row = std::max(top, 0), last = std::min(bottom, height - 1); row <= last; ++row)
      pixels[row * width + column] = pixel;
    ++column;
  }
}

void DenseLayer::drawOn(QPainter& painter) const {
  if (!empty_) painter.drawImage(area_.topLeft(), image_);
}

}  // namespace cairn
