#include "core/omni/kernels/resampling.h"

#include <array>
#include <memory>

#define HWY_TARGET_INCLUDE "core/omni/kernels/resampling.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/common/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::omni::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A pixel's channels are the first lanes of four. The others hold whatever lies next to it, and are never stored.
constexpr size_t kPixelLanes = 4;
using PixelTag = hn::CappedTag<float, kPixelLanes>;
using Pixel = hn::Vec<PixelTag>;
constexpr PixelTag kPixel;
constexpr hn::Rebind<int32_t, PixelTag> kWholePixel;
constexpr hn::Rebind<uint16_t, PixelTag> kShortPixel;
/// All four, unless the processor has no vectors.
constexpr size_t kLanesAtOnce = hn::MaxLanes(kPixel);

template <size_t kRows>
HWY_INLINE void sumColumns(const uint8_t* top, size_t pitch, size_t count, uint16_t* sums) {
  constexpr hn::ScalableTag<uint16_t> kShorts;
  constexpr hn::Rebind<uint8_t, hn::ScalableTag<uint16_t>> kBytes;
  constexpr size_t kWidth = hn::MaxLanes(kShorts);
  for (size_t i = 0; count < kWidth && i < count; ++i) {
    sums[i] = 0;
    for (size_t row = 0; row < kRows; ++row) sums[i] += top[row * pitch + i];
  }
  // The last vector overlaps the one before it.
  for (size_t start = 0; count >= kWidth && start < count; start += kWidth) {
    const size_t i = std::min(start, count - kWidth);
    auto sum = hn::PromoteTo(kShorts, hn::LoadU(kBytes, top + i));
    for (size_t row = 1; row < kRows; ++row) sum += hn::PromoteTo(kShorts, hn::LoadU(kBytes, top + row * pitch + i));
    hn::StoreU(sum, kShorts, sums + i);
  }
}

/// The side is a constant, so that the loops over a block unroll.
template <size_t kSide = 1>
void sumBlocks(const Resampling& map, const uint8_t* large, size_t pitch, size_t channels, float* blocks) {
  if constexpr (kSide < Resampling::kLargestBlockPx) {
    if (static_cast<size_t>(map.block_px) > kSide) return sumBlocks<kSide + 1>(map, large, pitch, channels, blocks);
  }
  std::vector<uint16_t> columns(pitch + kPixelLanes);
  for (const Resampling::Run& run : map.runs) {
    const size_t count = static_cast<size_t>(run.blocks) * kSide * channels;
    sumColumns<kSide>(large + static_cast<size_t>(run.y_px) * pitch + static_cast<size_t>(run.x_px) * channels, pitch,
                      count, columns.data());
    for (const uint16_t* in = columns.data(); in < columns.data() + count; in += kSide * channels) {
      for (size_t lane = 0; lane < kPixelLanes; lane += kLanesAtOnce, blocks += kLanesAtOnce) {
        auto sum = hn::LoadU(kShortPixel, in + lane);
        for (size_t column = 1; column < kSide; ++column) sum += hn::LoadU(kShortPixel, in + column * channels + lane);
        hn::StoreU(hn::ConvertTo(kPixel, hn::PromoteTo(kWholePixel, sum)), kPixel, blocks);
      }
    }
  }
}

void resample(const Resampling& map, const uint8_t* large, size_t pitch, size_t channels, uint8_t* small) {
  size_t block_count = 0;
  for (const Resampling::Run& run : map.runs) block_count += static_cast<size_t>(run.blocks);
  const auto blocks = std::make_unique_for_overwrite<float[]>(kPixelLanes * block_count);
  sumBlocks(map, large, pitch, channels, blocks.get());
  const Resampling::Tap* taps = map.taps.data();
  for (const auto [begin, end] : map.taps_of_pixel) {
    std::array<int32_t, kPixelLanes> means;
    for (size_t lane = 0; lane < kPixelLanes; lane += kLanesAtOnce) {
      std::array<Pixel, Resampling::kTapsAtOnce> sums;
      for (Pixel& sum : sums) sum = hn::Zero(kPixel);
      for (const Resampling::Tap* tap = taps + begin; tap < taps + end; tap += sums.size()) {
        for (size_t k = 0; k < sums.size(); ++k) {
          const Pixel block = hn::LoadU(kPixel, blocks.get() + kPixelLanes * tap[k].block + lane);
          sums[k] = hn::MulAdd(block, hn::Set(kPixel, tap[k].weight), sums[k]);
        }
      }
      hn::StoreU(hn::NearestInt((sums[0] + sums[1]) + (sums[2] + sums[3])), kWholePixel, &means[lane]);
    }
    for (size_t channel = 0; channel < channels; ++channel) *small++ = static_cast<uint8_t>(means[channel]);
  }
}

}  // namespace cairn::omni::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::omni {

HWY_EXPORT(resample);

void Resampling::apply(const uint8_t* large, size_t pitch, size_t channels, uint8_t* small) const {
  HWY_DYNAMIC_DISPATCH(resample)(*this, large, pitch, channels, small);
}

}  // namespace cairn::omni
#endif
