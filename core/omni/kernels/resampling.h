#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn::omni {

/// Makes each pixel of a small picture as a weighted sum of square blocks of a large one, which is read only once.
struct Resampling {
  /// The sum of a larger block of bytes would not fit in 16 bits.
  static constexpr int kLargestBlockPx = 16;
  static constexpr size_t kTapsAtOnce = 4;

  /// Blocks that lie side by side, from a pixel of the large picture.
  struct Run {
    int x_px;
    int y_px;
    int blocks;
  };
  struct Tap {
    /// Counted through all runs.
    uint32_t block;
    float weight;
  };
  /// A multiple of kTapsAtOnce.
  struct Taps {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  int block_px = 1;
  std::vector<Run> runs;
  std::vector<Tap> taps;
  std::vector<Taps> taps_of_pixel;

  /// Both pictures have `channels` bytes a pixel, at most four. `pitch` is in bytes.
  void apply(const uint8_t* large, size_t pitch, size_t channels, uint8_t* small) const;
};

}  // namespace cairn::omni
