#include "core/omni/kernels/spectra.h"

#include "core/common/geometry.h"

#define HWY_TARGET_INCLUDE "core/omni/kernels/spectra.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/common/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::omni::HWY_NAMESPACE {

using namespace cairn::HWY_NAMESPACE;

constexpr size_t kHarmonics = SpectrumBlock::kHarmonics;
constexpr int32_t kTurns = CorrelationPeak::kTurns;
constexpr hn::Rebind<int32_t, FloatTag> kWholes;
using Wholes = hn::Vec<hn::Rebind<int32_t, FloatTag>>;

struct Wave {
  float cosine;
  float sine;
};
/// Each harmonic at each turn within a quarter of a circle.
using Waves = std::array<std::array<Wave, kHarmonics>, kTurns / 4 + 1>;

Waves quarterWaves() {
  Waves waves{};
  for (size_t turn = 0; turn < waves.size(); ++turn) {
    for (size_t k = 0; k < kHarmonics; ++k) {
      const auto angle_rad = static_cast<float>(2 * kPi * static_cast<double>((k + 1) * turn) / kTurns);
      waves[turn][k] = {std::cos(angle_rad), std::sin(angle_rad)};
    }
  }
  return waves;
}

HWY_INLINE Wholes peakOf(Floats correlation, int32_t turn) {
  const Floats scale = all(CorrelationPeak::kScale);
  const Wholes level = hn::ConvertTo(kWholes, hn::MulAdd(correlation, scale, scale));
  return hn::AndNot(hn::Set(kWholes, CorrelationPeak::kTurnMask), level) | hn::Set(kWholes, turn);
}

HWY_INLINE Wholes bestTurns(const Spectrum<float>& seen, const SpectrumBlock& block, size_t lane, const Waves& waves) {
  std::array<Floats, kHarmonics> real;
  std::array<Floats, kHarmonics> imaginary;
  for (size_t k = 0; k < kHarmonics; ++k) {
    real[k] = imaginary[k] = all(0);
    for (size_t band = 0; band < SpectrumBlock::kBands; ++band) {
      const Floats along = load(&block.real[k][band][lane]);
      const Floats across = load(&block.imaginary[k][band][lane]);
      real[k] = hn::MulAdd(along, all(seen.real[k][band]), hn::MulAdd(across, all(seen.imaginary[k][band]), real[k]));
      imaginary[k] =
          hn::MulAdd(across, all(seen.real[k][band]), hn::NegMulAdd(along, all(seen.imaginary[k][band]), imaginary[k]));
    }
  }
  // A turn, its negative and both plus half a circle share their products, and differ only in the signs of four sums.
  Wholes best = hn::Zero(kWholes);
  for (int32_t turn = 0; turn <= kTurns / 4; ++turn) {
    const auto& wave = waves[static_cast<size_t>(turn)];
    std::array<Floats, 2> cosines{all(0), all(0)};
    std::array<Floats, 2> sines{all(0), all(0)};
    for (size_t k = 0; k < kHarmonics; ++k) {
      cosines[k % 2] = hn::MulAdd(real[k], all(wave[k].cosine), cosines[k % 2]);
      sines[k % 2] = hn::MulAdd(imaginary[k], all(wave[k].sine), sines[k % 2]);
    }
    const Wholes left = hn::Max(peakOf(cosines[1] + sines[1] + (cosines[0] + sines[0]), turn),
                                peakOf(cosines[1] + sines[1] - (cosines[0] + sines[0]), kTurns / 2 + turn));
    const Wholes right = hn::Max(peakOf(cosines[1] - sines[1] + (cosines[0] - sines[0]), kTurns - turn),
                                 peakOf(cosines[1] - sines[1] - (cosines[0] - sines[0]), kTurns / 2 - turn));
    best = hn::Max(best, hn::Max(left, right));
  }
  return best;
}

void correlateBlocks(const Spectrum<float>& seen, const SpectrumBlock* blocks, size_t count, CorrelationPeak* peaks) {
  static const Waves kWaves = quarterWaves();
  for (size_t view = 0; view < count * kViewsInBlock; view += kStep)
    hn::StoreU(bestTurns(seen, blocks[view / kViewsInBlock], view % kViewsInBlock, kWaves), kWholes, &peaks[view].bits);
}

}  // namespace cairn::omni::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::omni {

HWY_EXPORT(correlateBlocks);

void correlate(const Spectrum<float>& seen, std::span<const SpectrumBlock> blocks, std::span<CorrelationPeak> peaks) {
  HWY_DYNAMIC_DISPATCH(correlateBlocks)(seen, blocks.data(), blocks.size(), peaks.data());
}

}  // namespace cairn::omni
#endif
