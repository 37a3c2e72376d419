#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cairn::omni {

/// The lowest harmonics around a panorama, in a few bands from top to bottom.
template <class Number>
struct Spectrum {
  static constexpr size_t kBands = 4;
  static constexpr size_t kHarmonics = 12;

  std::array<std::array<Number, kBands>, kHarmonics> real{};
  std::array<std::array<Number, kBands>, kHarmonics> imaginary{};
};

/// The spectra of several views, with their like numbers side by side, so that the processor handles them at once.
inline constexpr size_t kViewsInBlock = 16;
using SpectrumBlock = Spectrum<std::array<float, kViewsInBlock>>;

/// One plus a correlation as a whole number, with its turn in the lowest bits, so that one comparison keeps both.
struct CorrelationPeak {
  static constexpr int32_t kTurns = 48;
  static constexpr int32_t kTurnMask = 63;
  static constexpr float kScale = 1 << 24;

  int32_t bits;

  [[nodiscard]] double correlation() const { return bits / double{kScale} - 1; }
  /// Out of kTurns to the circle.
  [[nodiscard]] int32_t turn() const { return bits & kTurnMask; }
};

/// The best of all turns, for each view of each block. All spectra have unit energy.
void correlate(const Spectrum<float>& seen, std::span<const SpectrumBlock> blocks, std::span<CorrelationPeak> peaks);

}  // namespace cairn::omni
