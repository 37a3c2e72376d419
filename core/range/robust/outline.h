#pragma once

#include <array>
#include <span>

#include "core/common/rig.h"
#include "core/range/robust/scale.h"

namespace cairn::range {

/// One laser scan, redrawn as the free width to each side of a line that runs through the robot along the walls.
/// Unlike the ranges themselves, this keeps its shape when the robot points askew or drives nearer to one wall.
struct Outline {
  static constexpr size_t kStrips = 80;
  static constexpr double kStripsBehind = 26;
  static constexpr double kStripHorizons = 0.05;
  using Side = std::array<float, kStrips>;

  /// Where the scan was taken, facing along the walls.
  Pose frame;
  /// Where the sample lies, which in a sparse log is some way from the scan.
  Point place;
  /// Right and left, strip by strip from behind the robot forwards; NaN where the laser does not look.
  std::array<Side, 2> widths_m{};
  /// The laser is blind in the direction of travel, so it sees a place only once the robot has passed it.
  bool looks_back = false;
};

class OutlineTracer {
 public:
  OutlineTracer(const Rig& rig, const Scale& scale, double reach_m);

  /// The robot travels towards the bearing `lead_rad`, and the sample lies `ahead_m` that way.
  Outline trace(std::span<const float> ranges_m, const Pose& robot, double ahead_m, double lead_rad = 0);

 private:
  struct Beam {
    size_t sensor = 0;
    double bearing_rad = 0;
    Point origin;
    Point direction;
  };

  void aim(double lead_rad);
  void dropThinObjects();
  void placeEchoes(std::span<const float> ranges_m);
  [[nodiscard]] double wallsRad() const;
  [[nodiscard]] Outline::Side widths(double leftward) const;
  void blankUnseen(Outline::Side& widths_m, double leftward, double walls_rad) const;

  Scale scale_;
  double reach_m_;
  double lead_rad_ = 0;
  /// Counter-clockwise from the blind sector, if there is one, with bearings from the way of travel.
  std::vector<Beam> beams_;
  /// The width of the sector that no beam covers, and the direction of its middle.
  double blind_rad_ = 0;
  double blind_middle_rad_ = 0;
  std::vector<Point> echoes_;
  std::vector<double> distances_m_;
};

}  // namespace cairn::range
