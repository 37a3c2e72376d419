#include "core/route/kernels/products.h"

#include <array>

#define HWY_TARGET_INCLUDE "core/route/kernels/products.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::route::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ShortTag = hn::CappedTag<int16_t, kProductLanes>;
using WholeTag = hn::Repartition<int32_t, ShortTag>;

/// Several offsets share each load of the fixed values.
template <size_t kOffsets>
HWY_INLINE void sumSideBySide(const int8_t* fixed, size_t count, const int16_t* sliding, size_t stride, int32_t* sums) {
  constexpr ShortTag kShorts;
  constexpr WholeTag kWholes;
  std::array<hn::Vec<WholeTag>, kOffsets> even;
  std::array<hn::Vec<WholeTag>, kOffsets> odd;
  for (size_t k = 0; k < kOffsets; ++k) even[k] = odd[k] = hn::Zero(kWholes);
  for (size_t i = 0; i < count; i += hn::Lanes(kShorts)) {
    const auto own = hn::PromoteTo(kShorts, hn::LoadU(hn::Rebind<int8_t, ShortTag>(), fixed + i));
#pragma GCC unroll 4
    for (size_t k = 0; k < kOffsets; ++k)
      even[k] =
          hn::ReorderWidenMulAccumulate(kWholes, own, hn::LoadU(kShorts, sliding + k * stride + i), even[k], odd[k]);
  }
  for (size_t k = 0; k < kOffsets; ++k) sums[k] = hn::GetLane(hn::SumOfLanes(kWholes, even[k] + odd[k]));
}

void sumProducts(const int8_t* fixed, size_t count, const int16_t* sliding, size_t stride, int32_t* sums,
                 size_t offsets) {
  constexpr size_t kAtOnce = 4;
  size_t k = 0;
  for (; k + kAtOnce <= offsets; k += kAtOnce)
    sumSideBySide<kAtOnce>(fixed, count, sliding + k * stride, stride, sums + k);
  for (; k < offsets; ++k) sumSideBySide<1>(fixed, count, sliding + k * stride, stride, sums + k);
}

}  // namespace cairn::route::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::route {

HWY_EXPORT(sumProducts);

void slidingProducts(std::span<const int8_t> fixed, const int16_t* sliding, size_t stride, std::span<int32_t> sums) {
  HWY_DYNAMIC_DISPATCH(sumProducts)(fixed.data(), fixed.size(), sliding, stride, sums.data(), sums.size());
}

}  // namespace cairn::route
#endif
