#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "core/common/geometry.h"

namespace cairn {

/// Seeded numbers that are the same with every standard library, which std's distributions are not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  double uniform(double low = 0, double high = 1) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  double normal(double deviation) {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return deviation * radius * std::cos(uniform(0, 2 * kPi));
  }
  bool chance(double probability) { return uniform() < probability; }
  size_t below(size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace cairn
