#pragma once

#include <cstddef>
#include <span>

// Arithmetic on rows of floats of any length.
namespace cairn::omni {

float sumOfProducts(std::span<const float> a, std::span<const float> b);

struct Agreement {
  /// The sums of a b, and of a² + b².
  float products = 0;
  float energy = 0;
};
Agreement agreementOf(std::span<const float> a, std::span<const float> b);

struct ScaledRow {
  const float* values;
  float scale;
};
/// Each row is as long as `sum`, which may be one of them.
void sumRows(std::span<const ScaledRow> rows, std::span<float> sum);

/// A symmetric filter, whose taps are given from the middle outwards. `in` must reach as many strides beyond both ends
/// as there are taps beside the middle one.
void convolve(const float* in, ptrdiff_t stride, std::span<const float> taps, std::span<float> out);

/// Catmull-Rom interpolation in a picture that is stored in columns of `pitch` values. Each place needs a row and a
/// column before it, and two of each after it.
void interpolate(const float* picture, ptrdiff_t pitch, std::span<const float> columns, std::span<const float> rows,
                 std::span<float> out);

}  // namespace cairn::omni
