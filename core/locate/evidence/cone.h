#pragma once

#include <array>

#include "core/locate/wall_grid.h"

namespace cairn::locate {

/// A point of a wall, and how far the wall would have to move toward the robot to give a reading.
struct Reflector {
  /// Both in the robot's frame. The normal points away from the wall.
  Point place;
  Point normal;
  /// The most that a field tells, if there is no wall.
  double gap_m = WallGrid::kReachM;
  /// The cosine of the angle of incidence.
  double squareness = 1;

  /// For the robot moved by a small offset: ahead, left and turned.
  [[nodiscard]] double gapAfter(const cv::Vec3d& offset) const {
    return gap_m + dot(normal, {offset[0], offset[1]}) + cross(place, normal) * offset[2];
  }
};

/// A sonar's beam, which reports the nearest wall that is anywhere in it.
class Cone {
 public:
  explicit Cone(double half_width_rad);

  struct Walls {
    /// The nearest in the whole beam, and in its inner part.
    Reflector first;
    Reflector inner;
  };
  /// The ray is in the robot's frame, and the robot in the grid's.
  [[nodiscard]] Walls wallsIn(const WallGrid& grid, const matching::Transform& robot, const matching::Ray& ray) const;

  /// Where an echo may have come from.
  using Arc = std::array<Point, 5>;
  [[nodiscard]] Arc arcOf(const matching::Ray& ray) const;

 private:
  [[nodiscard]] Point directionOf(const matching::Ray& ray, size_t index) const;

  /// The beam as five thin ones. The inner three are fat enough to fill it, so that no chair's leg slips between them.
  Arc turns_;
  double fatness_;
};

/// The wall that comes nearest to an arc, whatever stands in the way: one that slants may not have answered.
Reflector nearestTo(const Cone::Arc& arc, const WallGrid& grid, const matching::Transform& robot);

}  // namespace cairn::locate
