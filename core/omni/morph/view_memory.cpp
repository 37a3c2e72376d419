#include "core/omni/morph/view_memory.h"

#include <complex>
#include <numeric>
#include <utility>

#include "core/common/geometry.h"
#include "core/omni/morph/appearance.h"

namespace cairn::omni {
namespace {

constexpr size_t kBands = SpectrumBlock::kBands;
constexpr size_t kHarmonics = SpectrumBlock::kHarmonics;
/// How fast belief falls as the mismatch rises above the best one.
constexpr double kMatchSharpness = 8;

struct Wave {
  float cosine;
  float sine;
};

Spectrum<float> spectrumOf(const Ring& appearance) {
  Spectrum<float> spectrum;
  const auto height = static_cast<size_t>(appearance.height());
  // Sines come from their recurrence, which is exact enough over so few columns and harmonics.
  const std::complex<double> step = std::polar(1.0, -2 * kPi / appearance.width());
  double cosine = 1;
  double sine = 0;
  for (int x = 0; x < appearance.width(); ++x) {
    const float* column = appearance.columns(x).data();
    std::array<float, kBands> sums{};
    for (size_t band = 0; band < kBands; ++band) {
      sums[band] = std::accumulate(column + band * height / kBands, column + (band + 1) * height / kBands, 0.0F);
    }
    const Wave first{static_cast<float>(cosine), static_cast<float>(sine)};
    sine = sine * step.real() + std::exchange(cosine, cosine * step.real() - sine * step.imag()) * step.imag();
    Wave wave = first;
    for (size_t k = 0; k < kHarmonics; ++k) {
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

}  // namespace

double likelihoodRatio(double mismatch, double other_mismatch) {
  constexpr double kNoise = 0.02;
  return std::pow((other_mismatch + kNoise) / (mismatch + kNoise), kMatchSharpness);
}

size_t ViewMemory::add(const Ring& appearance) {
  height_ = appearance.height();
  const size_t lane = views_.size() % kViewsInBlock;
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

std::vector<Match> ViewMemory::glance(const Ring& appearance) const {
  std::vector<CorrelationPeak> peaks(blocks_.size() * kViewsInBlock);
  correlate(spectrumOf(appearance), blocks_, peaks);
  std::vector<Match> matches(views_.size());
  for (size_t view = 0; view < matches.size(); ++view)
    matches[view] = {view, 1 - peaks[view].correlation(), peaks[view].turn() * (2 * kPi / CorrelationPeak::kTurns)};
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
