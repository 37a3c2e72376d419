#pragma once

#include <array>
#include <span>

#include "core/common/rig.h"
#include "core/range/robust/scale.h"

namespace cairn::range {

/// One laser scan, redrawn as the free width to each side of a line that runs through the robot along the walls.
/// Unlike the ranges themselves, this keeps its shape when the robot points askew or drives nearer to one wall.
struct Outline {
  static constexpr size_t kStrips = 64;
  static constexpr double kStripsBehind = 10;
  static constexpr double kStripHorizons = 0.05;
  using Side = std::array<float, kStrips>;

  /// Where the scan was taken, facing along the walls.
  Pose frame;
  /// Where the sample lies, which in a sparse log is some way from the scan.
  Point place;
  /// Right and left, strip by strip from behind the robot forwards; NaN where the laser does not look.
  std::array<Side, 2> widths_m{};
};

class OutlineTracer {
 public:
  OutlineTracer(const Rig& rig, const Scale& scale, double reach_m);

  /// The sample lies `ahead_m` in front of the robot.
  Outline trace(std::span<const float> ranges_m, const Pose& robot, double ahead_m);

 private:
  struct Beam {
    size_t sensor = 0;
    double bearing_rad = 0;
    Point origin;
    Point direction;
  };

  void placeEchoes(std::span<const float> ranges_m);
  [[nodiscard]] double wallsRad() const;
  [[nodiscard]] Outline::Side widths(double leftward) const;
  void blankUnseen(Outline::Side& widths_m, double rearmost_rad, Point rearmost_echo) const;

  Scale scale_;
  double reach_m_;
  /// From right to left.
  std::vector<Beam> beams_;
  std::vector<Point> echoes_;
};

}  // namespace cairn::range
