#include "core/stereo/kernels/saliency.h"

#include <bit>

#define HWY_TARGET_INCLUDE "core/stereo/kernels/saliency.cpp"
#include <hwy/foreach_target.h>
// Highway needs these after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

constexpr float kTiny = 1e-12F;
constexpr int kCornerRadius = 4;
constexpr double kCornerSigmaCells = 1.6;

/// Each value becomes the largest of the `window` values from it onwards, by doubling.
void slideMaximum(float* values, ptrdiff_t count, int window) {
  for (int covered = 1; covered < window;) {
    const int shift = std::min(covered, window - covered);
    for (ptrdiff_t i = 0; i < count; i += kStep) store(hn::Max(load(values + i), load(values + i + shift)), values + i);
    covered += shift;
  }
}

}  // namespace

void sumMaps(const FeatureMaps& maps, const MapValues& weights, Plane& sum) {
  const int first = maps.firstResponse();
  const ptrdiff_t next = maps.row(1, 0) - maps.row(0, 0);
  for (int y = 0; y < sum.height(); ++y) {
    const float* responses = maps.row(0, y);
    for (int x = 0; x < sum.width(); x += kStep) {
      Floats positive = all(0);
      Floats negative = all(0);
      for (int response = first; response < kResponseCount; ++response) {
        const Floats value = load(responses + response * next + x);
        const size_t map = 2 * static_cast<size_t>(response);
        positive = hn::MulAdd(hn::Max(value, all(0)), all(weights[map]), positive);
        negative = hn::MulAdd(hn::Min(value, all(0)), all(weights[map + 1]), negative);
      }
      store(positive - negative, sum.row(y) + x);
    }
  }
}

// The rows of `support` are parted by margins of zero as wide as the range, so one pass can slide over them all.
void sumCoupledMaps(const FeatureMaps& maps, const FeatureMaps& other, DisparityRange range, const MapValues& weights,
                    Plane& support, Plane& sum) {
  constexpr int kMapsPerChannel = 2 * kPatternCount;
  const int most = range.mostCells();
  const int width = sum.width();
  sum.fill(0);
  for (int y = 0; y < sum.height(); ++y) {
    for (int first = 2 * maps.firstResponse(); first < kMapCount; first += kMapsPerChannel) {
      support.fill(0);
      for (int i = 0; i < kMapsPerChannel; ++i) {
        const float* from = other.row((first + i) / 2, y);
        const Floats sign = all(i % 2 == 0 ? 1 : -1);
        float* to = support.row(i);
        for (int x = 0; x < width; x += kStep) store(hn::Max(sign * load(from + x), all(0)), to + x);
      }
      slideMaximum(support.row(0) - most, kMapsPerChannel * support.stride(), most - range.leastCells() + 1);
      for (int x = 0; x < width; x += kStep) {
        Floats total = load(sum.row(y) + x);
        for (int i = 0; i < kMapsPerChannel; ++i) {
          const int map = first + i;
          const Floats own = hn::Max(all(i % 2 == 0 ? 1 : -1) * load(maps.row(map / 2, y) + x), all(0));
          total =
              hn::MulAdd(hn::Min(own, load(support.row(i) + x - most)), all(weights[static_cast<size_t>(map)]), total);
        }
        store(total, sum.row(y) + x);
      }
    }
  }
}

// The structure tensor of the edge maps. Its det / trace^1.5 grows with contrast, but only where edges of two
// directions meet.
void favourCorners(const FeatureMaps& maps, const Settings& settings, std::array<Plane, 3>& tensor, Plane& rows,
                   Plane& saliency) {
  const int width = saliency.width();
  const int first = maps.firstResponse() / kPatternCount;
  for (int y = 0; y < saliency.height(); ++y) {
    for (int x = 0; x < width; x += kStep) {
      Floats xx = all(0);
      Floats xy = xx;
      Floats yy = xx;
      for (int channel = first; channel < kChannelCount; ++channel) {
        const Floats weight =
            all(static_cast<float>(channel == kBrightness ? settings.brightness_weight : settings.colour_weight));
        const Floats along = weight * load(maps.row(responseOf(channel, kVerticalEdge), y) + x);
        const Floats down = weight * load(maps.row(responseOf(channel, kHorizontalEdge), y) + x);
        xx = hn::MulAdd(along, along, xx);
        xy = hn::MulAdd(along, down, xy);
        yy = hn::MulAdd(down, down, yy);
      }
      store(xx, tensor[0].row(y) + x);
      store(xy, tensor[1].row(y) + x);
      store(yy, tensor[2].row(y) + x);
    }
  }
  const auto window = gaussian<kCornerRadius>(kCornerSigmaCells);
  const Floats share = all(static_cast<float>(settings.cornerness));
  for (int y = 0; y < saliency.height(); ++y) {
    for (size_t i = 0; i < tensor.size(); ++i) {
      const float* from = tensor[i].row(y);
      float* to = rows.row(static_cast<int>(i));
      for (int x = 0; x < width; x += kStep) store(filtered(from + x, tensor[i].stride(), window), to + x);
    }
    for (int x = 0; x < width; x += kStep) {
      const Floats xx = filtered(rows.row(0) + x, 1, window);
      const Floats xy = filtered(rows.row(1) + x, 1, window);
      const Floats yy = filtered(rows.row(2) + x, 1, window);
      const Floats trace = xx + yy + all(kTiny);
      const Floats corner = hn::Max(all(2) * (xx * yy - xy * xy) / (trace * hn::Sqrt(trace)), all(kTiny));
      const Floats sum = load(saliency.row(y) + x) + all(kTiny);
      store(within(sum * hn::Exp(kFloats, share * hn::Log(kFloats, corner / sum)), x, width), saliency.row(y) + x);
    }
  }
}

void divideByPeak(Plane& plane) {
  float* const begin = plane.row(0);
  const ptrdiff_t count = plane.stride() * plane.height();
  Floats most = all(kTiny);
  for (ptrdiff_t i = 0; i < count; i += kStep) most = hn::Max(most, load(begin + i));
  const float peak = largestOf(most);
  for (ptrdiff_t i = 0; i < count; i += kStep) store(load(begin + i) * all(1 / peak), begin + i);
}

void listPeaks(const Plane& plane, float floor, std::vector<MapCell>& cells) {
  const ptrdiff_t down = plane.stride();
  for (int y = 2; y < plane.height() - 2; ++y) {
    for (int x = 2; x < plane.width() - 2; x += kStep) {
      const float* at = &plane(x, y);
      const auto three = [](const float* middle) {
        return hn::Max(hn::Max(load(middle - 1), load(middle)), load(middle + 1));
      };
      const Floats before = hn::Max(hn::Max(three(at - down), load(at - 1)), all(floor));
      const Floats after = hn::Max(three(at + down), load(at + 1));
      const Floats value = within(load(at), x, plane.width() - 2);
      std::array<uint8_t, 8> lanes{};
      hn::StoreMaskBits(kFloats, hn::And(value > before, value >= after), lanes.data());
      for (unsigned bits = lanes[0] | (lanes[1] << 8U); bits != 0; bits &= bits - 1)
        cells.push_back({x + std::countr_zero(bits), y});
    }
  }
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {

HWY_EXPORT(sumMaps);
HWY_EXPORT(sumCoupledMaps);
HWY_EXPORT(favourCorners);
HWY_EXPORT(divideByPeak);
HWY_EXPORT(listPeaks);

int DisparityRange::leastCells() const { return static_cast<int>(std::floor(least_px / kCellPx)); }
int DisparityRange::mostCells() const { return static_cast<int>(std::ceil(most_px / kCellPx)); }

void Saliency::compute(const FeatureMaps& maps, const MapValues& weights, const Settings& settings) {
  plane_.resize(maps.width(), maps.height());
  HWY_DYNAMIC_DISPATCH(sumMaps)(maps, weights, plane_);
  finish(maps, settings);
}

void Saliency::compute(const FeatureMaps& maps, const FeatureMaps& other, DisparityRange range,
                       const MapValues& weights, const Settings& settings) {
  plane_.resize(maps.width(), maps.height());
  const int reach = std::max(std::abs(range.leastCells()), std::abs(range.mostCells()));
  support_.resize(maps.width(), 2 * kPatternCount, reach, 2);
  HWY_DYNAMIC_DISPATCH(sumCoupledMaps)(maps, other, range, weights, support_, plane_);
  finish(maps, settings);
}

void Saliency::finish(const FeatureMaps& maps, const Settings& settings) {
  if (settings.cornerness > 0) {
    for (Plane& plane : tensor_) plane.resize(maps.width(), maps.height(), 0, kLanes / 2);
    tensor_rows_.resize(maps.width(), 3, kLanes);
    HWY_DYNAMIC_DISPATCH(favourCorners)(maps, settings, tensor_, tensor_rows_, plane_);
  }
  scaleToPeak(plane_);
}

void scaleToPeak(Plane& plane) { HWY_DYNAMIC_DISPATCH(divideByPeak)(plane); }

void findPeakCells(const Plane& plane, float floor, std::vector<MapCell>& cells) {
  cells.clear();
  HWY_DYNAMIC_DISPATCH(listPeaks)(plane, floor, cells);
}

}  // namespace cairn::stereo
#endif
