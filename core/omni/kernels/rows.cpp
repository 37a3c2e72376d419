#include "core/omni/kernels/rows.h"

#include <array>

#define HWY_TARGET_INCLUDE "core/omni/kernels/rows.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/common/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::omni::HWY_NAMESPACE {

using namespace cairn::HWY_NAMESPACE;

/// So many sums run side by side that no addition waits for the one before.
constexpr size_t kSums = 4;
constexpr size_t kWidth = kStep;

float productsOf(const float* a, const float* b, size_t count) {
  std::array<Floats, kSums> sums{all(0), all(0), all(0), all(0)};
  size_t i = 0;
  for (; i + kSums * kWidth <= count; i += kSums * kWidth) {
    for (size_t k = 0; k < kSums; ++k)
      sums[k] = hn::MulAdd(load(a + i + k * kWidth), load(b + i + k * kWidth), sums[k]);
  }
  for (; i + kWidth <= count; i += kWidth) sums[0] = hn::MulAdd(load(a + i), load(b + i), sums[0]);
  float sum = sumOf((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

Agreement productsAndEnergyOf(const float* a, const float* b, size_t count) {
  Floats products = all(0);
  Floats energy = all(0);
  size_t i = 0;
  for (; i + kWidth <= count; i += kWidth) {
    products = hn::MulAdd(load(a + i), load(b + i), products);
    energy += hn::MulAdd(load(a + i), load(a + i), load(b + i) * load(b + i));
  }
  Agreement sums{sumOf(products), sumOf(energy)};
  for (; i < count; ++i) {
    sums.products += a[i] * b[i];
    sums.energy += a[i] * a[i] + b[i] * b[i];
  }
  return sums;
}

template <size_t kVectors>
HWY_INLINE void sumBlock(const ScaledRow* rows, size_t row_count, size_t first, float* sum) {
  std::array<Floats, kVectors> sums;
  for (Floats& each : sums) each = all(0);
  for (const ScaledRow* row = rows; row < rows + row_count; ++row) {
    for (size_t k = 0; k < kVectors; ++k)
      sums[k] = hn::MulAdd(load(row->values + first + k * kWidth), all(row->scale), sums[k]);
  }
  for (size_t k = 0; k < kVectors; ++k) store(sums[k], sum + first + k * kWidth);
}

void sumScaled(const ScaledRow* rows, size_t row_count, float* sum, size_t count) {
  size_t i = 0;
  for (; i + kSums * kWidth <= count; i += kSums * kWidth) sumBlock<kSums>(rows, row_count, i, sum);
  for (; i + kWidth <= count; i += kWidth) sumBlock<1>(rows, row_count, i, sum);
  for (; i < count; ++i) {
    float value = 0;
    for (size_t row = 0; row < row_count; ++row) value += rows[row].scale * rows[row].values[i];
    sum[i] = value;
  }
}

void filter(const float* in, ptrdiff_t stride, const float* taps, size_t tap_count, float* out, size_t count) {
  constexpr size_t kBlock = kSums * kWidth;
  for (size_t i = 0; count < kBlock && i < count; ++i) {
    out[i] = taps[0] * in[i];
    for (ptrdiff_t tap = 1; tap < static_cast<ptrdiff_t>(tap_count); ++tap)
      out[i] += taps[tap] * ((in + i)[-tap * stride] + (in + i)[tap * stride]);
  }
  // The last block overlaps the one before it.
  for (size_t start = 0; count >= kBlock && start < count; start += kBlock) {
    const size_t first = std::min(start, count - kBlock);
    const float* before = in + first;
    const float* after = before;
    std::array<Floats, kSums> sums;
    for (size_t k = 0; k < kSums; ++k) sums[k] = all(taps[0]) * load(before + k * kWidth);
    for (size_t tap = 1; tap < tap_count; ++tap) {
      before -= stride;
      after += stride;
      for (size_t k = 0; k < kSums; ++k)
        sums[k] = hn::MulAdd(load(before + k * kWidth) + load(after + k * kWidth), all(taps[tap]), sums[k]);
    }
    for (size_t k = 0; k < kSums; ++k) store(sums[k], out + first + k * kWidth);
  }
}

constexpr size_t kCubicTaps = 4;
using CubicTag = hn::CappedTag<float, kCubicTaps>;
constexpr CubicTag kCubic;
/// All four, unless the processor has no vectors.
constexpr size_t kTapsAtOnce = hn::MaxLanes(kCubic);

/// The weights of four samples, from the `first` on, for a place `share` of the way from the second to the third.
HWY_INLINE hn::Vec<CubicTag> catmullRom(float share, size_t first) {
  static constexpr std::array<std::array<float, kCubicTaps>, 4> kByPower = {
      {{0, 1, 0, 0}, {-0.5F, 0, 0.5F, 0}, {1, -2.5F, 2, -0.5F}, {-0.5F, 1.5F, -1.5F, 0.5F}}};
  auto weights = hn::LoadU(kCubic, &kByPower[3][first]);
  for (size_t power = 3; power-- > 0;)
    weights = hn::MulAdd(weights, hn::Set(kCubic, share), hn::LoadU(kCubic, &kByPower[power][first]));
  return weights;
}

void sampleCubic(const float* picture, ptrdiff_t pitch, const float* columns, const float* rows, float* out,
                 size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int column = static_cast<int>(columns[i]);
    const int row = static_cast<int>(rows[i]);
    std::array<float, kCubicTaps> across;
    for (size_t tap = 0; tap < kCubicTaps; tap += kTapsAtOnce)
      hn::StoreU(catmullRom(columns[i] - static_cast<float>(column), tap), kCubic, &across[tap]);
    auto sum = hn::Zero(kCubic);
    for (size_t tap = 0; tap < kCubicTaps; tap += kTapsAtOnce) {
      const float* in = picture + (column - 1) * pitch + row - 1 + tap;
      auto blended = hn::Zero(kCubic);
      for (const float weight : across) {
        blended = hn::MulAdd(hn::Set(kCubic, weight), hn::LoadU(kCubic, in), blended);
        in += pitch;
      }
      sum = hn::MulAdd(blended, catmullRom(rows[i] - static_cast<float>(row), tap), sum);
    }
    out[i] = hn::GetLane(hn::SumOfLanes(kCubic, sum));
  }
}

}  // namespace cairn::omni::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::omni {

HWY_EXPORT(productsOf);
HWY_EXPORT(productsAndEnergyOf);
HWY_EXPORT(sumScaled);
HWY_EXPORT(filter);
HWY_EXPORT(sampleCubic);

float sumOfProducts(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(productsOf)(a.data(), b.data(), a.size());
}

Agreement agreementOf(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(productsAndEnergyOf)(a.data(), b.data(), a.size());
}

void sumRows(std::span<const ScaledRow> rows, std::span<float> sum) {
  HWY_DYNAMIC_DISPATCH(sumScaled)(rows.data(), rows.size(), sum.data(), sum.size());
}

void convolve(const float* in, ptrdiff_t stride, std::span<const float> taps, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(filter)(in, stride, taps.data(), taps.size(), out.data(), out.size());
}

void interpolate(const float* picture, ptrdiff_t pitch, std::span<const float> columns, std::span<const float> rows,
                 std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(sampleCubic)(picture, pitch, columns.data(), rows.data(), out.data(), out.size());
}

}  // namespace cairn::omni
#endif
