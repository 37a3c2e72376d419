#include "core/stereo/kernels/alignment.h"

#define HWY_TARGET_INCLUDE "core/stereo/kernels/alignment.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

constexpr double kFitSigmaPx = 3.5;
constexpr double kMismatchSigmaPx = 10;

using Taps = std::array<float, 4>;

Taps splineTaps(float t) {
  const float s = 1 - t;
  return {s * s * s / 6, (4 - 6 * t * t + 3 * t * t * t) / 6, (4 - 6 * s * s + 3 * s * s * s) / 6, t * t * t / 6};
}

Taps splineSlopeTaps(float t) {
  const float s = 1 - t;
  return {-s * s / 2, t * (1.5F * t - 2), s * (2 - 1.5F * s), t * t / 2};
}

HWY_INLINE Floats mixed(const Taps& taps, Floats a, Floats b, Floats c, Floats d) {
  return hn::MulAdd(a, all(taps[0]), hn::MulAdd(b, all(taps[1]), hn::MulAdd(c, all(taps[2]), d * all(taps[3]))));
}

HWY_INLINE Floats mixedRows(const Taps& taps, const float* first) {
  constexpr ptrdiff_t kDown = kStep;
  return mixed(taps, load(first), load(first + kDown), load(first + 2 * kDown), load(first + 3 * kDown));
}

/// A Gaussian over a tile that sums to 1, and is zero beyond `radius`.
Tile::Samples tileWeights(double sigma, int radius) {
  Tile::Samples weights{};
  double total = 0;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      const double weight = bell(x, sigma) * bell(y, sigma);
      weights[static_cast<size_t>((y + Tile::kRadius) * kLanes + x + Tile::kRadius)] = static_cast<float>(weight);
      total += weight;
    }
  }
  for (float& weight : weights) weight /= static_cast<float>(total);
  return weights;
}

const Tile::Samples& fitWeights() {
  static const Tile::Samples kWeights = tileWeights(kFitSigmaPx, Tile::kRadius);
  return kWeights;
}

float gainBetween(const Tile& from, const Tile& to) {
  return std::sqrt((to.variance + 1e-3F) / (from.variance + 1e-3F));
}

}  // namespace

void sampleTile(const GreyPicture& picture, Spot centre, Tile& tile) {
  const Spot corner{std::floor(centre.x), std::floor(centre.y)};
  const Taps along = splineTaps(static_cast<float>(centre.x - corner.x));
  const Taps down = splineTaps(static_cast<float>(centre.y - corner.y));
  const Taps along_slope = splineSlopeTaps(static_cast<float>(centre.x - corner.x));
  const Taps down_slope = splineSlopeTaps(static_cast<float>(centre.y - corner.y));
  const float* weights = fitWeights().data();
  constexpr ptrdiff_t kRows = Tile::kSide + 3;
  alignas(64) std::array<std::array<float, kRows * kStep>, 2> rows;  // NOLINT(*-member-init): filled below

  Floats sum = all(0);
  for (int column = 0; column < kLanes; column += kStep) {
    const uint8_t* from = &picture(static_cast<int>(corner.x) - Tile::kRadius - 1 + column,
                                   static_cast<int>(corner.y) - Tile::kRadius - 1);
    for (ptrdiff_t row = 0; row < kRows; ++row, from += picture.stride()) {
      const Floats a = load(from);
      const Floats b = load(from + 1);
      const Floats c = load(from + 2);
      const Floats d = load(from + 3);
      store(mixed(along, a, b, c, d), rows[0].data() + row * kStep);
      store(mixed(along_slope, a, b, c, d), rows[1].data() + row * kStep);
    }
    for (ptrdiff_t row = 0; row < Tile::kSide; ++row) {
      const ptrdiff_t i = row * kLanes + column;
      const Floats value = mixedRows(down, rows[0].data() + row * kStep);
      store(value, tile.values.data() + i);
      store(mixedRows(down, rows[1].data() + row * kStep), tile.slopes_x.data() + i);
      store(mixedRows(down_slope, rows[0].data() + row * kStep), tile.slopes_y.data() + i);
      sum = hn::MulAdd(value, load(weights + i), sum);
    }
  }
  tile.mean = sumOf(sum);
  Floats squares = all(0);
  for (ptrdiff_t i = 0; i < std::ssize(tile.values); i += kStep) {
    const Floats value = load(tile.values.data() + i) - all(tile.mean);
    store(value, tile.values.data() + i);
    squares = hn::MulAdd(value * value, load(weights + i), squares);
  }
  tile.variance = sumOf(squares);
}

// A shift also changes a tile's mean and contrast, which are made equal anyway. So each effect is first rid of its
// parts along those two, as if they were unknowns too.
void compareTiles(const Tile& fixed, const Tile& moved, TileDifference& difference) {
  constexpr size_t kCount = TileDifference::kUnknownCount;
  const float* weights = fitWeights().data();
  const Floats gain = all(gainBetween(moved, fixed));
  alignas(64) std::array<Tile::Samples, kCount + 2> terms;  // NOLINT(*-member-init): filled below
  for (int row = 0; row < Tile::kSide; ++row) {
    for (int column = 0; column < kLanes; column += kStep) {
      const ptrdiff_t i = row * kLanes + column;
      const auto blend = [&](const Tile::Samples& a, const Tile::Samples& b) {
        return hn::MulAdd(load(b.data() + i), gain, load(a.data() + i)) * all(0.5F);
      };
      const Floats along = blend(fixed.slopes_x, moved.slopes_x);
      store(along, terms[TileDifference::kAlong].data() + i);
      store(blend(fixed.slopes_y, moved.slopes_y), terms[TileDifference::kDown].data() + i);
      store(along * hn::Iota(kFloats, static_cast<float>(column - Tile::kRadius)),
            terms[TileDifference::kStretch].data() + i);
      store(along * all(static_cast<float>(row - Tile::kRadius)), terms[TileDifference::kShear].data() + i);
      store(hn::NegMulAdd(load(moved.values.data() + i), gain, load(fixed.values.data() + i)),
            terms[kCount].data() + i);
      store(blend(fixed.values, moved.values), terms[kCount + 1].data() + i);
    }
  }

  std::array<std::array<float, kCount + 2>, kCount + 2> products{};
  std::array<float, kCount + 2> means{};
#pragma GCC unroll 8
  for (size_t a = 0; a < terms.size(); ++a) {
    Floats mean = all(0);
    Floats sums[kCount + 2];  // NOLINT(*-c-arrays): std::array would drop the vector type's attributes
    for (Floats& sum : sums) sum = all(0);
    for (ptrdiff_t i = 0; i < std::ssize(fixed.values); i += kStep) {
      const Floats weighted = load(terms[a].data() + i) * load(weights + i);
      mean += weighted;
#pragma GCC unroll 8
      for (size_t b = 0; b <= a; ++b) sums[b] = hn::MulAdd(weighted, load(terms[b].data() + i), sums[b]);
    }
    means[a] = sumOf(mean);
#pragma GCC unroll 8
    for (size_t b = 0; b <= a; ++b) products[a][b] = sumOf(sums[b]) - means[a] * means[b];
  }
  const auto& contrast = products[kCount + 1];
  const auto product = [&](size_t a, size_t b) {
    return products[a][b] - contrast[a] * contrast[b] / (contrast[kCount + 1] + 1e-3F);
  };
  for (size_t a = 0; a < kCount; ++a) {
    for (size_t b = 0; b <= a; ++b) difference.normal[a][b] = product(a, b);
    difference.pull[a] = product(kCount, a);
  }
  difference.squared_miss = product(kCount, kCount);
}

float measureMismatch(const Tile& a, const Tile& b, float least_contrast) {
  static const Tile::Samples kWeights = tileWeights(kMismatchSigmaPx, Tile::kRadius - 1);
  constexpr HalfKernel<1> kBlur = {0.5F, 0.25F};
  const Floats gain = all(gainBetween(b, a));
  alignas(64) std::array<Tile::Samples, 2> miss{};
  const ptrdiff_t count = std::ssize(a.values);
  for (ptrdiff_t i = 0; i < count; i += kStep) {
    store(hn::NegMulAdd(load(b.values.data() + i), gain, load(a.values.data() + i)), miss[0].data() + i);
  }
  for (ptrdiff_t i = kLanes; i < count - kLanes; i += kStep)
    store(filtered(miss[0].data() + i, kLanes, kBlur), miss[1].data() + i);
  Floats misses = all(0);
  Floats contrast = all(0);
  for (ptrdiff_t i = kLanes; i < count - kLanes; i += kStep) {
    const Floats smooth = filtered(miss[1].data() + i, 1, kBlur);
    const Floats value = load(a.values.data() + i);
    misses = hn::MulAdd(smooth * smooth, load(kWeights.data() + i), misses);
    contrast = hn::MulAdd(value * value, load(kWeights.data() + i), contrast);
  }
  return std::sqrt(sumOf(misses) / (sumOf(contrast) + 1 + least_contrast * least_contrast));
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {

HWY_EXPORT(sampleTile);
HWY_EXPORT(compareTiles);
HWY_EXPORT(measureMismatch);

// NOLINTNEXTLINE(*-member-init): the samples are filled here
Tile::Tile(const GreyPicture& picture, Spot centre) { HWY_DYNAMIC_DISPATCH(sampleTile)(picture, centre, *this); }

TileDifference::TileDifference(const Tile& fixed, const Tile& moved) {
  HWY_DYNAMIC_DISPATCH(compareTiles)(fixed, moved, *this);
}

float mismatchOf(const Tile& a, const Tile& b, float least_contrast) {
  return HWY_DYNAMIC_DISPATCH(measureMismatch)(a, b, least_contrast);
}

}  // namespace cairn::stereo
#endif
