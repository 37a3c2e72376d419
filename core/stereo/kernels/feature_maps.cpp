#include "core/stereo/kernels/feature_maps.h"

#include <numbers>

#define HWY_TARGET_INCLUDE "core/stereo/kernels/feature_maps.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

// All six detectors are sums of four separable filters: three Gaussians, and the derivative of the finest.
struct DetectorTaps {
  HalfKernel<3> fine = gaussian<3>(1);
  HalfKernel<6> middle = gaussian<6>(2);
  HalfKernel<Retina::kMargin> coarse = gaussian<Retina::kMargin>(4);
};

enum SmoothedRow { kFine, kMiddle, kCoarse, kSlope };

HWY_INLINE Floats slope(const float* centre, ptrdiff_t step, const HalfKernel<3>& fine) {
  Floats sum = (load(centre + step) - load(centre - step)) * all(fine[1]);
  sum = hn::MulAdd(load(centre + 2 * step) - load(centre - 2 * step), all(2 * fine[2]), sum);
  return hn::MulAdd(load(centre + 3 * step) - load(centre - 3 * step), all(3 * fine[3]), sum);
}

HWY_INLINE void smoothColumns(const Plane& channel, int y, const DetectorTaps& taps, Plane& rows) {
  const ptrdiff_t down = channel.stride();
  const ptrdiff_t next = rows.stride();
  const float* from = channel.row(y);
  float* to = rows.row(0);
  const int width = channel.width();
  for (int x = 0; x < width; x += kStep) {
    const Floats fine = filtered(from + x, down, taps.fine);
    const Floats middle = filtered(from + x, down, taps.middle);
    const Floats coarse = filtered(from + x, down, taps.coarse);
    const Floats downwards = slope(from + x, down, taps.fine);
    store(fine, to + kFine * next + x);
    store(middle, to + kMiddle * next + x);
    store(coarse, to + kCoarse * next + x);
    store(downwards, to + kSlope * next + x);
  }
  for (int row = 0; row < rows.height(); ++row) {
    float* values = rows.row(row);
    const Floats first = all(values[0]);
    const Floats last = all(values[width - 1]);
    for (int x = 0; x < kLanes; x += kStep) {
      store(first, values - kLanes + x);
      store(last, values + width + x);
    }
  }
}

HWY_INLINE void respondAlongRow(const Plane& rows, const DetectorTaps& taps, float* to, ptrdiff_t next) {
  const Floats diagonal = all(std::numbers::sqrt2_v<float> / 2);
  const float* from = rows.row(0);
  const ptrdiff_t stride = rows.stride();
  const int width = rows.width();
  for (int x = 0; x < width; x += kStep) {
    const Floats fine = filtered(from + kFine * stride + x, 1, taps.fine);
    const Floats middle = filtered(from + kMiddle * stride + x, 1, taps.middle);
    const Floats coarse = filtered(from + kCoarse * stride + x, 1, taps.coarse);
    const Floats along = within(slope(from + kFine * stride + x, 1, taps.fine), x, width);
    const Floats down = within(filtered(from + kSlope * stride + x, 1, taps.fine), x, width);
    store(within(fine - middle, x, width), to + kSmallCircle * next + x);
    store(within(middle - coarse, x, width), to + kLargeCircle * next + x);
    store(along, to + kVerticalEdge * next + x);
    store(down, to + kHorizontalEdge * next + x);
    store((along + down) * diagonal, to + kRisingEdge * next + x);
    store((along - down) * diagonal, to + kFallingEdge * next + x);
  }
}

}  // namespace

void applyDetectors(const Plane& channel, int first_response, Plane& smoothed_rows, Plane& responses) {
  const DetectorTaps taps;
  for (int y = 0; y < channel.height(); ++y) {
    smoothColumns(channel, y, taps, smoothed_rows);
    respondAlongRow(smoothed_rows, taps, responses.row(y * kResponseCount + first_response), responses.stride());
  }
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {

HWY_EXPORT(applyDetectors);

void FeatureMaps::compute(const RawPixels& picture, const Settings& settings) {
  if (retina_.seesColour() && !picture.colour) responses_.fill(0);
  retina_.see(picture, settings);
  const Plane& brightness = retina_.channel(kBrightness);
  responses_.resize(brightness.width(), brightness.height() * kResponseCount);
  smoothed_rows_.resize(brightness.width(), 4, kLanes);
  for (int channel = firstResponse() / kPatternCount; channel < kChannelCount; ++channel) {
    HWY_DYNAMIC_DISPATCH(applyDetectors)(retina_.channel(channel), responseOf(channel, 0), smoothed_rows_, responses_);
  }
}

MapValues FeatureMaps::at(int x, int y) const {
  MapValues values{};
  for (int map = 0; map < kMapCount; ++map) values[static_cast<size_t>(map)] = value(map, x, y);
  return values;
}

}  // namespace cairn::stereo
#endif
