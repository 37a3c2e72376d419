// What all vectorised files share. Highway includes each of them once for every instruction set, so this guard toggles
// instead of closing.
#if defined(CAIRN_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_SIMD_H
#undef CAIRN_SIMD_H
#else
#define CAIRN_SIMD_H
#endif

#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// At most 16 lanes, which is what callers pad their rows to.
using FloatTag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr int kStep = static_cast<int>(hn::MaxLanes(kFloats));

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats values, float* to) { hn::StoreU(values, kFloats, to); }
HWY_INLINE float sumOf(Floats values) { return hn::GetLane(hn::SumOfLanes(kFloats, values)); }
HWY_INLINE float largestOf(Floats values) { return hn::GetLane(hn::MaxOfLanes(kFloats, values)); }

HWY_INLINE Floats load(const uint8_t* from) {
  const hn::Rebind<int32_t, FloatTag> whole;
  return hn::ConvertTo(kFloats, hn::PromoteTo(whole, hn::LoadU(hn::Rebind<uint8_t, FloatTag>(), from)));
}

/// `values`, with zero in the lanes of the columns from `width` on. The first lane is column `x`.
HWY_INLINE Floats within(Floats values, int x, int width) {
  if (x + kStep <= width) return values;
  return hn::IfThenElseZero(hn::FirstN(kFloats, static_cast<size_t>(std::max(width - x, 0))), values);
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
