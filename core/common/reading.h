#pragma once

#include <bit>
#include <cstdint>
#include <limits>

// A reading is a range above zero, or no echo, or unknown. The last two are both NaN, so `std::isnan` finds whatever
// is not a range, and neither can pass for a distance.
namespace cairn {

/// Unknown: too near, broken, or missing. It says nothing about the way ahead.
inline constexpr float kNoReading = std::numeric_limits<float>::quiet_NaN();

/// The sensor answered, and nothing is within its reach. A NaN with a mark that a conversion to double and back keeps.
inline constexpr float kNoEcho = std::bit_cast<float>(uint32_t{0x7FE00000});

/// True for kNoEcho, and for infinity, which is how files and devices say it.
constexpr bool isNoEcho(float reading_m) {
  return std::bit_cast<uint32_t>(reading_m) == std::bit_cast<uint32_t>(kNoEcho) ||
         reading_m == std::numeric_limits<float>::infinity();
}

constexpr bool isUnknown(float reading_m) { return !(reading_m > 0) && !isNoEcho(reading_m); }

/// The reading as files and devices state it: infinity for no echo, NaN for unknown.
constexpr float spelledOut(float reading_m) {
  return isNoEcho(reading_m) ? std::numeric_limits<float>::infinity() : reading_m;
}

}  // namespace cairn
