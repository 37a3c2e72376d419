#include "core/omni/morph/view_memory.h"

#include <complex>
#include <numeric>

#include "core/common/geometry.h"
#include "core/omni/morph/appearance.h"

namespace cairn::omni {
namespace {

constexpr size_t kGlanceTurns = 48;
/// How fast belief falls as the mismatch rises above the best one.
constexpr double kMatchSharpness = 8;

const std::array<std::complex<float>, kGlanceTurns>& glanceTurns() {
  static const auto kTurns = [] {
    std::array<std::complex<float>, kGlanceTurns> turns;
    for (size_t i = 0; i < kGlanceTurns; ++i)
      turns[i] = std::polar(1.0, 2 * kPi * static_cast<double>(i) / kGlanceTurns);
    return turns;
  }();
  return kTurns;
}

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
    const auto step = std::polar(1.0F, static_cast<float>(-2 * kPi * x / appearance.width()));
    std::complex<float> wave = step;
    for (size_t k = 0; k < kHarmonics; ++k, wave *= step) {
      for (size_t band = 0; band < kBands; ++band) {
        spectrum.real[k][band] += wave.real() * sums[band];
        spectrum.imaginary[k][band] += wave.imag() * sums[band];
      }
    }
  }
  float energy = 1e-6F;
  for (size_t k = 0; k < kHarmonics; ++k) {
    energy +=
        sumOfProducts(spectrum.real[k], spectrum.real[k]) + sumOfProducts(spectrum.imaginary[k], spectrum.imaginary[k]);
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

void ViewMemory::correlate(const Spectrum<float>& seen, const Spectrum<Lanes>& block, Lanes& best, Lanes& turns) {
  std::array<Lanes, kHarmonics> real{};
  std::array<Lanes, kHarmonics> imaginary{};
  for (size_t k = 0; k < kHarmonics; ++k) {
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 4
      for (size_t band = 0; band < kBands; ++band) {
        real[k][lane] +=
            block.real[k][band][lane] * seen.real[k][band] + block.imaginary[k][band][lane] * seen.imaginary[k][band];
        imaginary[k][lane] +=
            block.imaginary[k][band][lane] * seen.real[k][band] - block.real[k][band][lane] * seen.imaginary[k][band];
      }
    }
  }
  // A turn, its negative and both plus half a circle share their products, and differ only in the signs of four sums.
  best.fill(-1);
  const auto& waves = glanceTurns();
  for (size_t turn = 0; turn <= kGlanceTurns / 4; ++turn) {
    std::array<std::complex<float>, kHarmonics> wave;
    for (size_t k = 0; k < kHarmonics; ++k) wave[k] = waves[(k + 1) * turn % kGlanceTurns];
    const auto steps = static_cast<float>(turn);
#pragma omp simd
    for (size_t lane = 0; lane < kLanes; ++lane) {
      float odd_cos = 0;
      float odd_sin = 0;
      float even_cos = 0;
      float even_sin = 0;
#pragma GCC unroll 6
      for (size_t k = 0; k < kHarmonics; k += 2) {
        odd_cos += real[k][lane] * wave[k].real();
        odd_sin += imaginary[k][lane] * wave[k].imag();
        even_cos += real[k + 1][lane] * wave[k + 1].real();
        even_sin += imaginary[k + 1][lane] * wave[k + 1].imag();
      }
      float top = best[lane];
      float at = turns[lane];
      const auto consider = [&](float even, float odd, float signed_steps) {
        const float score = even + std::abs(odd);
        const float where = signed_steps + kGlanceTurns / 4.0F - std::copysign(kGlanceTurns / 4.0F, odd);
        at += static_cast<float>(score > top) * (where - at);
        top = score > top ? score : top;
      };
      consider(even_cos + even_sin, odd_cos + odd_sin, steps);
      consider(even_cos - even_sin, odd_cos - odd_sin, -steps);
      best[lane] = top;
      turns[lane] = at;
    }
  }
}

std::vector<Match> ViewMemory::glance(const Ring& appearance) const {
  const Spectrum<float> seen = spectrumOf(appearance);
  std::vector<Match> matches;
  matches.reserve(views_.size());
  for (const Spectrum<Lanes>& block : blocks_) {
    Lanes best;
    Lanes turns{};
    correlate(seen, block, best, turns);
    for (size_t lane = 0; lane < kLanes && matches.size() < views_.size(); ++lane) {
      matches.push_back({matches.size(), 1 - best[lane], turns[lane] * (2 * kPi / kGlanceTurns)});
    }
  }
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

std::vector<Match> ViewMemory::compareAll(const Ring& appearance) const {
  std::vector<Match> matches = glance(appearance);
  for (Match& match : matches) match = compare(appearance, match);
  return matches;
}

}  // namespace cairn::omni
