#pragma once

#include <span>
#include <vector>

#include "core/common/rig.h"
#include "core/matching/beams.h"

namespace cairn::matching {

/// A small piece of a surface.
struct Surfel {
  Point place;
  /// Of unit length, on the side from which it was seen. Towards the sensor if it is not flat.
  Point normal;
  bool is_flat = false;

  [[nodiscard]] Surfel movedBy(const Transform& frame) const {
    return {frame.toOuter(place), frame.turn(normal), is_flat};
  }
  /// The two sides of a thin wall lie close together, and are not the same surface.
  [[nodiscard]] bool facesLike(const Surfel& other) const {
    return dot(normal, other.normal) > (is_flat && other.is_flat ? 0.8 : 0);
  }
};

using Scan = std::vector<Surfel>;

/// The least-squares line through points.
class LineFit {
 public:
  void add(Point place, double weight = 1) {
    weight_ += weight;
    sum_ = sum_ + weight * place;
    xx_ += weight * place.x_m * place.x_m;
    xy_ += weight * place.x_m * place.y_m;
    yy_ += weight * place.y_m * place.y_m;
  }

  struct Line {
    Point centre;
    Point normal;
    /// Standard deviations of the points.
    double along_m = 0;
    double across_m = 0;
  };
  /// Its normal is on the side of `facing`.
  [[nodiscard]] Line line(Point facing) const;

 private:
  double weight_ = 0;
  Point sum_;
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

/// Turns a laser's readings into surfels in the robot's frame, about evenly spaced so that near walls do not outvote
/// far ones.
class LaserOutline {
 public:
  explicit LaserOutline(const Rig& rig);

  [[nodiscard]] Scan scanOf(std::span<const float> ranges_m) const;

 private:
  /// From right to left.
  std::vector<Ray> beams_;
};

}  // namespace cairn::matching
