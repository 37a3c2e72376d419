#include "core/omni/morph/view_memory.h"

#include <numeric>

#include "core/common/geometry.h"
#include "core/omni/morph/appearance.h"

namespace cairn::omni {
namespace {

constexpr int32_t kGlanceTurns = 48;
/// How fast belief falls as the mismatch rises above the best one.
constexpr double kMatchSharpness = 8;

struct Wave {
  float cosine;
  float sine;
};

/// Each harmonic at each turn within a quarter of a circle.
template <size_t kCount>
auto glanceWaves() {
  std::array<std::array<Wave, kCount>, kGlanceTurns / 4 + 1> waves{};
  for (size_t turn = 0; turn < waves.size(); ++turn) {
    for (size_t k = 0; k < kCount; ++k) {
      const auto angle_rad = static_cast<float>(2 * kPi * static_cast<double>((k + 1) * turn) / kGlanceTurns);
      waves[turn][k] = {std::cos(angle_rad), std::sin(angle_rad)};
    }
  }
  return waves;
}

/// A peak is one plus a correlation as a whole number, with its turn in the lowest bits, so one comparison keeps both.
constexpr float kPeakScale = 1 << 24;
constexpr int32_t kPeakTurns = 64;

inline int32_t peakOf(float correlation, int32_t turn) {
  return (static_cast<int32_t>((1 + correlation) * kPeakScale) & -kPeakTurns) | turn;
}

inline int32_t higher(int32_t a, int32_t b) { return a > b ? a : b; }

}  // namespace

double likelihoodRatio(double mismatch, double other_mismatch) {
  constexpr double kNoise = 0.02;
  return std::pow((other_mismatch + kNoise) / (mismatch + kNoise), kMatchSharpness);
}

ViewMemory::Spectrum<float> ViewMemory::spectrumOf(const Ring& appearance) {
  Spectrum<float> spectrum;
  const auto height = static_cast<size_t>(appearance.height());
  for (int x = 0; x < appearance.width(); ++x) {
    const float* column = appearance.columns(x).data();
    std::array<float, kBands> sums{};
    for (size_t band = 0; band < kBands; ++band) {
      sums[band] = std::accumulate(column + band * height / kBands, column + (band + 1) * height / kBands, 0.0F);
    }
    // Sines come from their recurrence, which is exact enough over so few harmonics.
    const auto angle_rad = static_cast<float>(-2 * kPi * x / appearance.width());
    const Wave first{std::cos(angle_rad), std::sin(angle_rad)};
    Wave wave = first;
    for (size_t k = 0; k < kHarmonics; ++k) {
#pragma omp simd
      for (size_t band = 0; band < kBands; ++band) {
        spectrum.real[k][band] += wave.cosine * sums[band];
        spectrum.imaginary[k][band] += wave.sine * sums[band];
      }
      wave = {wave.cosine * first.cosine - wave.sine * first.sine, wave.sine * first.cosine + wave.cosine * first.sine};
    }
  }
  float energy = 1e-6F;
  for (size_t k = 0; k < kHarmonics; ++k) {
    for (const float part : spectrum.real[k]) energy += part * part;
    for (const float part : spectrum.imaginary[k]) energy += part * part;
  }
  for (size_t k = 0; k < kHarmonics; ++k) {
    for (float& part : spectrum.real[k]) part /= std::sqrt(energy);
    for (float& part : spectrum.imaginary[k]) part /= std::sqrt(energy);
  }
  return spectrum;
}

size_t ViewMemory::add(const Ring& appearance) {
  height_ = appearance.height();
  const size_t lane = views_.size() % kLanes;
  if (lane == 0) blocks_.emplace_back();
  const Spectrum<float> spectrum = spectrumOf(appearance);
  for (size_t k = 0; k < kHarmonics; ++k) {
    for (size_t band = 0; band < kBands; ++band) {
      blocks_.back().real[k][band][lane] = spectrum.real[k][band];
      blocks_.back().imaginary[k][band][lane] = spectrum.imaginary[k][band];
    }
  }
  views_.push_back(appearance.packed());
  return views_.size() - 1;
}

CAIRN_WIDE_VECTORS ViewMemory::Peaks ViewMemory::correlate(const Spectrum<float>& seen, const Spectrum<Lanes>& block) {
  std::array<Lanes, kHarmonics> real;
  std::array<Lanes, kHarmonics> imaginary;
  for (size_t k = 0; k < kHarmonics; ++k) {
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
      float along = 0;
      float across = 0;
#pragma GCC unroll 4
      for (size_t band = 0; band < kBands; ++band) {
        along +=
            block.real[k][band][lane] * seen.real[k][band] + block.imaginary[k][band][lane] * seen.imaginary[k][band];
        across +=
            block.imaginary[k][band][lane] * seen.real[k][band] - block.real[k][band][lane] * seen.imaginary[k][band];
      }
      real[k][lane] = along;
      imaginary[k][lane] = across;
    }
  }
  // A turn, its negative and both plus half a circle share their products, and differ only in the signs of four sums.
  static const auto kWaves = glanceWaves<kHarmonics>();
  Peaks peaks{};
  for (int32_t turn = 0; turn <= kGlanceTurns / 4; ++turn) {
    const auto& wave = kWaves[static_cast<size_t>(turn)];
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
      float odd_cos = 0;
      float odd_sin = 0;
      float even_cos = 0;
      float even_sin = 0;
#pragma GCC unroll 6
      for (size_t k = 0; k < kHarmonics; k += 2) {
        odd_cos += real[k][lane] * wave[k].cosine;
        odd_sin += imaginary[k][lane] * wave[k].sine;
        even_cos += real[k + 1][lane] * wave[k + 1].cosine;
        even_sin += imaginary[k + 1][lane] * wave[k + 1].sine;
      }
      const int32_t left = higher(peakOf(even_cos + even_sin + (odd_cos + odd_sin), turn),
                                  peakOf(even_cos + even_sin - (odd_cos + odd_sin), kGlanceTurns / 2 + turn));
      const int32_t right = higher(peakOf(even_cos - even_sin + (odd_cos - odd_sin), kGlanceTurns - turn),
                                   peakOf(even_cos - even_sin - (odd_cos - odd_sin), kGlanceTurns / 2 - turn));
      peaks[lane] = higher(peaks[lane], higher(left, right));
    }
  }
  return peaks;
}

std::vector<Match> ViewMemory::glance(const Ring& appearance) const {
  const Spectrum<float> seen = spectrumOf(appearance);
  std::vector<Match> matches(blocks_.size() * kLanes);
  size_t view = 0;
  for (const Spectrum<Lanes>& block : blocks_) {
    for (const int32_t peak : correlate(seen, block)) {
      matches[view] = {view, 2 - peak / double{kPeakScale}, (peak % kPeakTurns) * (2 * kPi / kGlanceTurns)};
      ++view;
    }
  }
  matches.resize(views_.size());
  return matches;
}

Match ViewMemory::compare(const Ring& appearance, const Match& rough) const {
  const Ring view = (*this)[rough.view];
  const double column_rad = 2 * kPi / view.width();
  const auto agreement = [&](int columns) {
    const int split = view.around(columns);
    const int rest = view.width() - split;
    return sumOfProducts(view.columns(0, rest), appearance.columns(split, rest)) +
           sumOfProducts(view.columns(rest, split), appearance.columns(0, split));
  };
  int columns = static_cast<int>(std::lround(rough.turn_rad / column_rad));
  std::array scores{agreement(columns - 1), agreement(columns), agreement(columns + 1)};
  for (int step = 0; step < view.width() / 24 && std::max(scores[0], scores[2]) > scores[1]; ++step) {
    scores = scores[2] > scores[0] ? std::array{scores[1], scores[2], agreement(++columns + 1)}
                                   : std::array{agreement(--columns - 1), scores[0], scores[1]};
  }
  const double bend = 2 * scores[1] - scores[0] - scores[2];
  const double turn = columns + (bend > 0 ? std::clamp(0.5 * (scores[2] - scores[0]) / bend, -0.5, 0.5) : 0);
  return {rough.view, Difference(appearance.turned(-turn), view).mismatch(), wrapped(turn * column_rad)};
}

}  // namespace cairn::omni
