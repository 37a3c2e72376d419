#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cairn::locate {

/// One byte for each of some neighbouring cells in a row of a grid.
using RunBytes = std::array<uint8_t, 16>;

inline constexpr size_t kHeadingsPerSector = 10;

struct SectorRewards {
  std::array<RunBytes, kHeadingsPerSector> sums;
  /// Over the headings.
  RunBytes best;
};

/// For each heading, sums the runs at its `points` offsets from `rewards`. The sums must fit in a byte.
void sumRewards(const uint8_t* rewards, std::span<const int> offsets, size_t points, std::span<SectorRewards> sectors);

}  // namespace cairn::locate
