#pragma once

#include <cstddef>

namespace cairn::range {

/// The outputs are worked out this many at a time.
inline constexpr size_t kOutputsAtOnce = 8;
/// So many values past the last row may be read or overwritten.
inline constexpr size_t kRowSlack = 16;

/// One layer of units over rows of `width` values, a row for each sample.
struct Layer {
  size_t width;
  /// How many rows before a sample's own also feed it.
  size_t history;
  /// For each input, the bias last, a weight for each output, padded to a multiple of kOutputsAtOnce.
  const float* weights;
};

/// Eq. 1 and 2, for `rows` samples. The earlier rows of a sample lie before its row in `past`, which is `inputs`, or
/// `outputs` for a recurrent layer. A row's result does not depend on how many are given.
void fireLayer(const Layer& layer, const float* inputs, const float* past, size_t rows, float* outputs);

}  // namespace cairn::range
