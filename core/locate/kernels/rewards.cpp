#include "core/locate/kernels/rewards.h"

#define HWY_TARGET_INCLUDE "core/locate/kernels/rewards.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::locate::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void sumSectors(const uint8_t* rewards, const int* offsets, size_t points, SectorRewards* sectors, size_t count) {
  constexpr hn::CappedTag<uint8_t, RunBytes().size()> kBytes;
  for (SectorRewards* sector = sectors; sector < sectors + count; ++sector, offsets += kHeadingsPerSector * points) {
    for (size_t lane = 0; lane < RunBytes().size(); lane += hn::Lanes(kBytes)) {
      std::array<hn::Vec<decltype(kBytes)>, kHeadingsPerSector> sums;
      sums.fill(hn::Zero(kBytes));
      for (size_t point = 0; point < points; ++point) {
#pragma GCC unroll 10
        for (size_t turn = 0; turn < kHeadingsPerSector; ++turn)
          sums[turn] += hn::LoadU(kBytes, rewards + lane + offsets[turn * points + point]);
      }
      auto best = hn::Zero(kBytes);
      for (size_t turn = 0; turn < kHeadingsPerSector; ++turn) {
        hn::StoreU(sums[turn], kBytes, &sector->sums[turn][lane]);
        best = hn::Max(best, sums[turn]);
      }
      hn::StoreU(best, kBytes, &sector->best[lane]);
    }
  }
}

}  // namespace cairn::locate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::locate {

HWY_EXPORT(sumSectors);

void sumRewards(const uint8_t* rewards, std::span<const int> offsets, size_t points, std::span<SectorRewards> sectors) {
  HWY_DYNAMIC_DISPATCH(sumSectors)(rewards, offsets.data(), points, sectors.data(), sectors.size());
}

}  // namespace cairn::locate
#endif
