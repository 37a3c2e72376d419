#pragma once

#include "core/route/route.h"

namespace cairn::route {

/// The sum of products of two runs of bytes.
inline int productOf(const int8_t* a, const int8_t* b, size_t count) {
  int sum = 0;
  for (size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

/// The middle of a sector, as a unit vector.
Point sectorDirection(size_t sector);

/// Finds the sectors of taught skylines in another one.
class SkylineMatch {
 public:
  explicit SkylineMatch(const Skyline& seen);

  /// The correlation of a taught sector with where it should appear from `pose`, in the frame that it was taught from.
  [[nodiscard]] double likeness(const Skyline& taught, size_t sector, double nearness_per_m, const Pose& pose) const;

 private:
  /// With the first columns repeated at the end.
  std::vector<int8_t> contrast_;
  /// One over the norm of the sector that starts at each column.
  std::vector<double> scales_;
};

/// Fills in each skyline's nearness from how its sectors shift in its neighbours.
void measureNearness(Route& route);

}  // namespace cairn::route
