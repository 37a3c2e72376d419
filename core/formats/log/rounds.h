#pragma once

#include <algorithm>
#include <vector>

#include "core/common/reading.h"

namespace cairn {

/// Gathers readings that come one sensor at a time into records. A round ends when every sensor has spoken, or else
/// when one is about to speak again. A sensor that missed a round keeps its last reading for a short while.
class Rounds {
 public:
  static constexpr double kMemoryS = 1.5;

  explicit Rounds(size_t sensors = 0)
      : ranges_m_(sensors, kNoReading), times_s_(sensors, -std::numeric_limits<double>::infinity()), spoke_(sensors) {}

  [[nodiscard]] bool hasSpoken(size_t sensor) const { return spoke_[sensor]; }
  [[nodiscard]] bool isBegun() const { return speakers_ > 0; }
  [[nodiscard]] bool isComplete() const { return speakers_ == spoke_.size(); }

  void take(size_t sensor, float range_m, double time_s) {
    ranges_m_[sensor] = range_m;
    times_s_[sensor] = latest_s_ = time_s;
    speakers_ += spoke_[sensor] ? 0 : 1;
    spoke_[sensor] = true;
  }

  /// Ends the round, and gives its readings.
  const std::vector<float>& close() {
    for (size_t i = 0; i < ranges_m_.size(); ++i) {
      if (!spoke_[i] && !(latest_s_ - times_s_[i] <= kMemoryS)) ranges_m_[i] = kNoReading;
    }
    spoke_.assign(spoke_.size(), false);
    speakers_ = 0;
    return ranges_m_;
  }

 private:
  std::vector<float> ranges_m_;
  std::vector<double> times_s_;
  std::vector<bool> spoke_;
  size_t speakers_ = 0;
  double latest_s_ = 0;
};

}  // namespace cairn
