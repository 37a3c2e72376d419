// What the vectorised stereo files share. Highway includes each of them once for every instruction set, so this guard
// toggles instead of closing.
#if defined(CAIRN_STEREO_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_STEREO_SIMD_H
#undef CAIRN_STEREO_SIMD_H
#else
#define CAIRN_STEREO_SIMD_H
#endif

#include "core/common/simd.h"
#include "core/stereo/detect/gaussian.h"
#include "core/stereo/detect/plane.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {

using namespace cairn::HWY_NAMESPACE;
static_assert(kLanes % kStep == 0);

/// A symmetric filter over neighbours that lie `step` apart.
template <size_t kTaps>
HWY_INLINE Floats filtered(const float* centre, ptrdiff_t step, const std::array<float, kTaps>& taps) {
  Floats sum = load(centre) * all(taps[0]);
#pragma GCC unroll 16
  for (size_t i = 1; i < kTaps; ++i) {
    const ptrdiff_t offset = static_cast<ptrdiff_t>(i) * step;
    sum = hn::MulAdd(load(centre + offset) + load(centre - offset), all(taps[i]), sum);
  }
  return sum;
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
