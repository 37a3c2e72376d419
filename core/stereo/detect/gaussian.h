#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace cairn::stereo {

/// The taps of a symmetric filter, from its centre outwards.
template <int kRadius>
using HalfKernel = std::array<float, kRadius + 1>;

inline double bell(double distance, double sigma) { return std::exp(-0.5 * distance * distance / (sigma * sigma)); }

/// A Gaussian that sums to `total`.
template <int kRadius>
HalfKernel<kRadius> gaussian(double sigma, double total = 1) {
  double sum = 0;
  for (int i = -kRadius; i <= kRadius; ++i) sum += bell(i, sigma);
  HalfKernel<kRadius> taps{};
  for (size_t i = 0; i < taps.size(); ++i)
    taps[i] = static_cast<float>(total * bell(static_cast<double>(i), sigma) / sum);
  return taps;
}

}  // namespace cairn::stereo
