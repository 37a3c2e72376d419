#pragma once

#include <algorithm>
#include <vector>

#include "core/common/geometry.h"

namespace cairn::test {

/// The range to the walls of a room that spans x from -1 to 7 m and y from -2 to 3 m.
inline float rangeInRoom(const Pose& ray) {
  const Point way = unitVector(ray.heading_rad);
  return static_cast<float>(std::min(std::abs(((way.x_m > 0 ? 7 : -1) - ray.position.x_m) / way.x_m),
                                     std::abs(((way.y_m > 0 ? 3 : -2) - ray.position.y_m) / way.y_m)));
}

/// All round, beginning straight behind the laser.
inline std::vector<float> scanInRoom(const Pose& laser, int beams = 180) {
  std::vector<float> ranges_m;
  for (int beam = 0; beam < beams; ++beam) {
    ranges_m.push_back(rangeInRoom({laser.position, laser.heading_rad - kPi + 2 * kPi * beam / beams}));
  }
  return ranges_m;
}

/// A drive of 10 s that swerves 0.6 m to the left and back.
inline Pose swerveAt(double time_s) {
  const double phase = 2 * kPi * time_s / 10;
  return {{0.5 * time_s, 0.3 * (1 - std::cos(phase))}, std::atan2(0.3 * 2 * kPi / 10 * std::sin(phase), 0.5)};
}

}  // namespace cairn::test
