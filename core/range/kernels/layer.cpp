#include "core/range/kernels/layer.h"

#include <array>

#define HWY_TARGET_INCLUDE "core/range/kernels/layer.cpp"
#include <hwy/foreach_target.h>
// Highway needs these after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::range::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Rows side by side share each load of a weight. What spills over the end of a row is overwritten by the next, so the
// last outputs come first.
template <size_t kRows>
HWY_INLINE void weigh(const Layer& layer, const float* inputs, const float* past, float* sums) {
  const hn::CappedTag<float, kOutputsAtOnce> tag;
  const size_t stride = hwy::RoundUpTo(layer.width, kOutputsAtOnce);
  for (size_t output = hwy::RoundUpTo(layer.width, hn::Lanes(tag)); output > 0;) {
    output -= hn::Lanes(tag);
    const float* weights = layer.weights + output;
    std::array<hn::Vec<decltype(tag)>, kRows> totals;
    totals.fill(hn::Zero(tag));
    for (size_t age = 0; age <= layer.history; ++age) {
      const float* first = age == 0 ? inputs : past - age * layer.width;
      for (size_t i = 0; i < layer.width; ++i, weights += stride) {
        for (size_t row = 0; row < kRows; ++row)
          totals[row] = hn::MulAdd(hn::Set(tag, first[row * layer.width + i]), hn::LoadU(tag, weights), totals[row]);
      }
    }
    for (size_t row = 0; row < kRows; ++row)
      hn::StoreU(totals[row] - hn::LoadU(tag, weights), tag, sums + row * layer.width + output);
  }
}

template <size_t kLanes>
HWY_INLINE void squash(float* sums, size_t count) {
  const hn::CappedTag<float, kLanes> tag;
  const auto one = hn::Set(tag, 1);
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto power = hn::Min(hn::Set(tag, -2) * hn::LoadU(tag, sums + i), hn::Set(tag, 80));
    hn::StoreU(one / (one + hn::Exp(tag, power)), tag, sums + i);
  }
}

}  // namespace

void fireRows(const Layer& given, const float* inputs, const float* past, size_t rows, float* outputs) {
  // A copy, which the compiler knows that no store changes.
  const Layer layer = given;
  const size_t count = rows * layer.width;
  const bool waits_for_outputs = past == outputs || rows == 1;
  constexpr size_t kRowsAtOnce = 8;
  size_t at = 0;
  for (; !waits_for_outputs && at + kRowsAtOnce * layer.width <= count; at += kRowsAtOnce * layer.width)
    weigh<kRowsAtOnce>(layer, inputs + at, past + at, outputs + at);
  for (; at < count; at += layer.width) {
    weigh<1>(layer, inputs + at, past + at, outputs + at);
    if (waits_for_outputs) squash<kOutputsAtOnce>(outputs + at, layer.width);
  }
  if (!waits_for_outputs) squash<kRowSlack>(outputs, count);
}

}  // namespace cairn::range::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::range {

HWY_EXPORT(fireRows);

void fireLayer(const Layer& layer, const float* inputs, const float* past, size_t rows, float* outputs) {
  HWY_DYNAMIC_DISPATCH(fireRows)(layer, inputs, past, rows, outputs);
}

}  // namespace cairn::range
#endif
