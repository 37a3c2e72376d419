#pragma once

#include "core/common/geometry.h"

namespace cairn::plan {

/// A place in a plan's picture: right and down from its top left corner. What a person puts on a plan is kept in
/// these, so that it stays on its door when the scale is corrected.
struct Pixel {
  double x = 0;
  double y = 0;

  bool operator==(const Pixel&) const = default;
};

inline double pixelsBetween(Pixel a, Pixel b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// How a picture lies in the world.
struct Frame {
  int width_px = 0;
  int height_px = 0;
  double m_per_px = 0;
  /// Of the lower left corner, as in a ROS map.
  Pose origin;

  [[nodiscard]] Point toWorld(Pixel pixel) const {
    return origin.toOuter(m_per_px * Point{pixel.x, height_px - pixel.y});
  }
  [[nodiscard]] Pixel toPixel(Point world) const {
    const Point inner = origin.toInner(world);
    return {inner.x_m / m_per_px, height_px - inner.y_m / m_per_px};
  }

  [[nodiscard]] Frame withOriginAt(Pixel zero) const {
    Frame moved = *this;
    moved.origin.position = origin.position - toWorld(zero);
    return moved;
  }

  bool operator==(const Frame&) const = default;
};

}  // namespace cairn::plan
