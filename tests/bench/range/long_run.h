#pragma once

#include "tests/support/simulated_runs.h"

namespace cairn::bench {

inline constexpr size_t kMillion = 1'000'000;

/// Simulated readings of 16 sonars, over and over, at one record for each sample.
inline RangeLog longRun(double spacing_m, size_t records = kMillion) {
  const RangeLog pass = test::simulatedRun(77, "g");
  RangeLog log(pass.rig());
  log.reserve(records);
  for (size_t record = 0; record < records; ++record) {
    const double distance_m = spacing_m * static_cast<double>(record);
    log.append(pass.rangesM(nearestIndex(pass.travelM(), std::fmod(distance_m, pass.lengthM()))),
               Pose{{distance_m, 0}, 0}, distance_m);
  }
  return log;
}

}  // namespace cairn::bench
