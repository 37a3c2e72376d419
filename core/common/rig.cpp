#include "core/common/rig.h"

#include <algorithm>

#include "core/common/statistics.h"
#include "core/common/table.h"

namespace cairn {

bool Rig::isLaser() const {
  constexpr size_t kFewestBeams = 32;
  if (sensors.size() < kFewestBeams) return false;
  std::vector<double> bearings;
  for (const Sensor& sensor : sensors) bearings.push_back(sensor.mount.heading_rad);
  std::ranges::sort(bearings);
  std::vector<double> gaps;
  for (size_t i = 1; i < bearings.size(); ++i) gaps.push_back(bearings[i] - bearings[i - 1]);
  const double usual_gap = quantile(gaps, 0.5);
  return usual_gap > 0 && usual_gap < radians(3.1);
}

std::string nameForBearing(double bearing_rad) {
  return fmt::format("range_{}deg", rounded(degrees(bearing_rad), 4) + 0.0);
}

}  // namespace cairn
