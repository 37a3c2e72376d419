#pragma once

#include <span>

#include "core/common/rig.h"

namespace cairn::matching {

/// One reading in the robot's frame.
struct Ray {
  size_t sensor = 0;
  Point origin;
  Point direction;
  /// At most the horizon.
  double range_m = 0;
  /// False if it only says that the way is free as far as the horizon.
  bool echoes = true;

  [[nodiscard]] Point at(double distance_m) const { return origin + distance_m * direction; }
  [[nodiscard]] Point end() const { return at(range_m); }
};

/// A pose whose sine and cosine are worked out once.
class Transform {
 public:
  explicit Transform(const Pose& pose) : origin_(pose.position), ahead_(unitVector(pose.heading_rad)) {}

  [[nodiscard]] Point turn(Point inner) const {
    return {ahead_.x_m * inner.x_m - ahead_.y_m * inner.y_m, ahead_.y_m * inner.x_m + ahead_.x_m * inner.y_m};
  }
  [[nodiscard]] Point turnBack(Point outer) const { return {dot(ahead_, outer), cross(ahead_, outer)}; }
  [[nodiscard]] Point toOuter(Point inner) const { return origin_ + turn(inner); }
  [[nodiscard]] Point toInner(Point outer) const { return turnBack(outer - origin_); }
  [[nodiscard]] Ray toOuter(Ray ray) const {
    ray.origin = toOuter(ray.origin);
    ray.direction = turn(ray.direction);
    return ray;
  }

 private:
  Point origin_;
  Point ahead_;
};

/// The geometry of a rig's readings.
class Beams {
 public:
  static constexpr double kLaserHorizonM = 8;
  /// Just short of the 5 m that many sonars report in place of no echo.
  static constexpr double kSonarHorizonM = 4.9;

  explicit Beams(const Rig& rig, double laser_horizon_m = kLaserHorizonM);

  [[nodiscard]] bool isLaser() const { return half_width_rad_ == 0; }
  [[nodiscard]] double halfWidthRad() const { return half_width_rad_; }
  [[nodiscard]] double horizonM() const { return horizon_m_; }
  /// From right to left. A sensor without a reading says nothing, and is left out.
  [[nodiscard]] std::vector<Ray> rays(std::span<const float> ranges_m) const;

 private:
  std::vector<Ray> sensors_;
  double half_width_rad_ = 0;
  double horizon_m_;
};

/// Leaves out rays that end within `spacing_m` of the one before, so that a near wall does not outvote a far one.
std::vector<Ray> thinned(const std::vector<Ray>& rays, double spacing_m);

/// At most `count` of the items, evenly chosen.
template <class T>
std::vector<T> evenlyChosen(const std::vector<T>& items, size_t count) {
  if (items.size() <= count) return items;
  std::vector<T> chosen;
  for (size_t i = 0; i < count; ++i) chosen.push_back(items[(2 * i + 1) * items.size() / (2 * count)]);
  return chosen;
}

}  // namespace cairn::matching
