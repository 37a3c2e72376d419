#include "core/stereo/kernels/patches.h"

#define HWY_TARGET_INCLUDE "core/stereo/kernels/patches.cpp"
#include <hwy/foreach_target.h>
// Highway needs these after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

constexpr double kQuarterSigmaPx = 3;
constexpr double kWholeSigmaPx = 5;

template <size_t kTaps>
void correlateWith(const float* own, const float* other, ptrdiff_t stride, const std::array<float, kTaps>& half,
                   int count, float* scores) {
  constexpr int kRadius = kTaps - 1;
  constexpr int kSide = 2 * kRadius + 1;
  std::array<float, kLanes> taps{};
  for (int i = 0; i < kSide; ++i) taps[static_cast<size_t>(i)] = half[static_cast<size_t>(std::abs(i - kRadius))];
  own -= kRadius * stride + kRadius;
  other -= kRadius * stride + kRadius;

  alignas(64) std::array<float, size_t{kSide} * kLanes> pattern;  // NOLINT(*-member-init): filled below
  Floats own_energy = all(0);
  for (ptrdiff_t y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; x += kStep) {
      const Floats values = load(own + y * stride + x);
      const Floats weighted = values * load(taps.data() + x) * all(taps[static_cast<size_t>(y)]);
      store(weighted, pattern.data() + y * kLanes + x);
      own_energy = hn::MulAdd(weighted, values, own_energy);
    }
  }
  const Floats own_total = all(sumOf(own_energy));

  // The scores first hold each column's energy. A score then replaces only columns that no later window needs.
  for (int x = 0; x < count + 2 * kRadius; x += kStep) {
    Floats energy = all(0);
    for (ptrdiff_t y = 0; y < kSide; ++y) {
      const Floats values = load(other + y * stride + x);
      energy = hn::MulAdd(values * values, all(taps[static_cast<size_t>(y)]), energy);
    }
    store(energy, scores + x);
  }
  for (int x = 0; x < count; x += kStep) {
    Floats product = all(0);
    Floats energy = all(0);
    for (ptrdiff_t y = 0; y < kSide; ++y) {
      const float* weights = pattern.data() + y * kLanes;
      const float* values = other + y * stride + x;
      Floats row = load(values) * all(weights[0]);
#pragma GCC unroll 16
      for (int i = 1; i < kSide; ++i) row = hn::MulAdd(load(values + i), all(weights[i]), row);
      product += row;
      energy = hn::MulAdd(load(scores + x + y), all(taps[static_cast<size_t>(y)]), energy);
    }
    store(product / hn::Sqrt(hn::MulAdd(energy, own_total, all(1e-6F))), scores + x);
  }
}

constexpr int kTensorReach = 2;
constexpr double kTensorSigmaPx = 0.9;
constexpr float kNearnessSigmaPx = 6.5F;
/// Draws the anchor towards the vertical edges, whose disparity is what the match measures.
constexpr float kVerticalEdgeShare = 0.3F;
constexpr ptrdiff_t kTensorWidth = ptrdiff_t{2} * kLanes;
/// The entries xx, xy and yy.
using TensorPatch = std::array<std::array<float, kTensorWidth * kLanes>, 3>;

/// The structure tensor of a square of kLanes pixels, summed down the columns but not yet along the rows.
void sumTensorColumns(const GreyPicture& picture, int left, int top, const HalfKernel<kTensorReach>& window,
                      TensorPatch& tensor) {
  constexpr ptrdiff_t kSide = kLanes + 2 * kTensorReach;
  alignas(64) std::array<std::array<float, kStep * kSide>, 3> products;  // NOLINT(*-member-init): filled below
  for (int column = 0; column < kSide; column += kStep) {
    const uint8_t* from = picture.row(top - kTensorReach - 1) + left - kTensorReach + column;
    Floats slope_above = all(0);
    Floats slope_level = all(0);
    Floats mean_above = all(0);
    Floats mean_level = all(0);
    for (ptrdiff_t row = -2; row < kSide; ++row, from += picture.stride()) {
      const Floats before = load(from - 1);
      const Floats after = load(from + 1);
      const Floats slope_below = after - before;
      const Floats mean_below = hn::MulAdd(load(from), all(2), before + after);
      if (row >= 0) {
        const Floats along = hn::MulAdd(slope_level, all(2), slope_above + slope_below);
        const Floats down = mean_below - mean_above;
        store(along * along, products[0].data() + row * kStep);
        store(along * down, products[1].data() + row * kStep);
        store(down * down, products[2].data() + row * kStep);
      }
      slope_above = slope_level;
      slope_level = slope_below;
      mean_above = mean_level;
      mean_level = mean_below;
    }
    for (size_t i = 0; i < products.size(); ++i) {
      for (ptrdiff_t row = 0; row < kLanes; ++row) {
        store(filtered(products[i].data() + (row + kTensorReach) * kStep, kStep, window),
              tensor[i].data() + row * kTensorWidth + column);
      }
    }
  }
}

}  // namespace

void cutGradient(const GreyPicture& picture, int y, int first_x, int last_x, Plane& rows) {
  const ptrdiff_t down = picture.stride();
  const ptrdiff_t next = rows.stride();
  for (int x = first_x - kStripRadius; x <= last_x + kStripRadius; x += kStep) {
    const uint8_t* from = picture.row(y - kStripRadius - 1) + x;
    float* to = rows.row(0) + x;
    Floats above = load(from + 1) - load(from - 1);
    Floats level = load(from + down + 1) - load(from + down - 1);
    for (int row = 0; row <= 2 * kStripRadius; ++row) {
      const Floats below = load(from + (row + 2) * down + 1) - load(from + (row + 2) * down - 1);
      store(hn::MulAdd(level, all(2), above + below), to + row * next);
      above = level;
      level = below;
    }
  }
}

void correlateWindows(const float* own, const float* other, ptrdiff_t stride, Window window, int count, float* scores) {
  if (window == Window::kQuarter) {
    static const auto kTaps = gaussian<3>(kQuarterSigmaPx);
    correlateWith(own, other, stride, kTaps, count, scores);
  } else {
    static const auto kTaps = gaussian<5>(kWholeSigmaPx);
    correlateWith(own, other, stride, kTaps, count, scores);
  }
}

Spot findAnchor(const GreyPicture& picture, Spot pixel) {
  const int left = std::clamp(static_cast<int>(std::ceil(pixel.x)), 0, picture.width() - 1) - kLanes / 2;
  const int top = std::clamp(static_cast<int>(std::ceil(pixel.y)), 0, picture.height() - 1) - kLanes / 2;
  static const auto kWindow = gaussian<kTensorReach>(kTensorSigmaPx);
  alignas(64) TensorPatch tensor;  // NOLINT(*-member-init): filled on the next line
  sumTensorColumns(picture, left, top, kWindow, tensor);

  const auto nearness = [](int first, double centre) {
    const Floats offset = hn::Iota(kFloats, static_cast<float>(first - centre));
    return hn::Exp(kFloats, offset * offset * all(-0.5F / (kNearnessSigmaPx * kNearnessSigmaPx)));
  };
  std::array<float, kLanes> row_nearness{};
  for (int row = 0; row < kLanes; row += kStep) store(nearness(top + row, pixel.y), row_nearness.data() + row);

  Floats total = all(1e-20F);
  Floats moment_x = all(0);
  Floats moment_y = all(0);
  for (int column = 0; column < kLanes; column += kStep) {
    const Floats column_nearness = nearness(left + column, pixel.x);
    const Floats offset_x = hn::Iota(kFloats, static_cast<float>(left + column - pixel.x));
    for (int row = 0; row < kLanes; ++row) {
      const ptrdiff_t centre = row * kTensorWidth + kTensorReach + column;
      const Floats xx = filtered(tensor[0].data() + centre, 1, kWindow);
      const Floats xy = filtered(tensor[1].data() + centre, 1, kWindow);
      const Floats yy = filtered(tensor[2].data() + centre, 1, kWindow);
      const Floats corner = (xx * yy - xy * xy) / (xx + yy + all(1e-6F)) + xx * all(kVerticalEdgeShare);
      const Floats mass = corner * corner * column_nearness * all(row_nearness[static_cast<size_t>(row)]);
      total += mass;
      moment_x = hn::MulAdd(mass, offset_x, moment_x);
      moment_y = hn::MulAdd(mass, all(static_cast<float>(top + row - pixel.y)), moment_y);
    }
  }
  const float mass = sumOf(total);
  return {pixel.x + sumOf(moment_x) / mass, pixel.y + sumOf(moment_y) / mass};
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {

HWY_EXPORT(cutGradient);
HWY_EXPORT(correlateWindows);
HWY_EXPORT(findAnchor);

void GradientStrip::cut(const GreyPicture& picture, int y, int first_x, int last_x) {
  rows_.resize(picture.width(), 2 * kStripRadius + 1, kGreyMarginXPx);
  HWY_DYNAMIC_DISPATCH(cutGradient)(picture, y, first_x, last_x, rows_);
}

void correlate(const float* own, const float* other, ptrdiff_t stride, Window window, int count, float* scores) {
  HWY_DYNAMIC_DISPATCH(correlateWindows)(own, other, stride, window, count, scores);
}

Spot anchorNear(const GreyPicture& picture, Spot pixel) { return HWY_DYNAMIC_DISPATCH(findAnchor)(picture, pixel); }

}  // namespace cairn::stereo
#endif
