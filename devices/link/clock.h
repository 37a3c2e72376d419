#pragma once

#include <chrono>
#include <functional>
#include <limits>

namespace cairn::devices {

/// A time before all others.
inline constexpr double kNever = -std::numeric_limits<double>::infinity();

/// Seconds on a clock that all threads share, and that is never set.
inline double steadyS() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

using Clock = std::function<double()>;

}  // namespace cairn::devices
