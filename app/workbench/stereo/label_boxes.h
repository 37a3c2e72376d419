#pragma once

#include <QRectF>
#include <algorithm>
#include <optional>
#include <span>

namespace cairn::stereo {

/// The first place for a label, `gap` from a point, that lies within `bounds` and covers nothing that is taken.
inline std::optional<QRectF> freeBoxBeside(QPointF point, QSizeF size, double gap, const QRectF& bounds,
                                           std::span<const QRectF> taken) {
  const double left = -size.width() - gap;
  const double middle = -size.width() / 2;
  const double above = -size.height() - 1;
  for (const QPointF& offset : {QPointF(gap, above), QPointF(gap, 1), QPointF(left, above), QPointF(left, 1),
                                QPointF(middle, -size.height() - gap), QPointF(middle, gap)}) {
    const QRectF box(point + offset, size);
    if (bounds.contains(box) && std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
      return box;
  }
  return std::nullopt;
}

}  // namespace cairn::stereo
