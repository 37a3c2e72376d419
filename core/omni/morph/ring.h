#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/omni/kernels/rows.h"

namespace cairn::omni {

/// A picture of floats whose left and right edges meet. It is stored column by column, so that a sector is one run of
/// memory and a turn is an offset.
class Ring {
 public:
  Ring() = default;
  Ring(int width, int height) : width_(width), height_(height), values_(static_cast<size_t>(width) * height) {}

  /// Packed values are a quarter of the size, and reach from -4 to 4.
  static Ring unpacked(std::span<const int8_t> bytes, int height);
  [[nodiscard]] std::vector<int8_t> packed() const;

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::span<float> values() { return values_; }
  [[nodiscard]] std::span<const float> values() const { return values_; }
  [[nodiscard]] std::span<float> columns(int first, int count = 1) {
    return values().subspan(offset(first), offset(count));
  }
  [[nodiscard]] std::span<const float> columns(int first, int count = 1) const {
    return values().subspan(offset(first), offset(count));
  }
  /// The same column within 0 to width - 1.
  [[nodiscard]] int around(int column) const { return (column % width_ + width_) % width_; }
  [[nodiscard]] float mean() const;

  /// By a Gaussian.
  [[nodiscard]] Ring blurred(double sigma_px) const;
  /// Moved to the right, as by a turn to the left.
  [[nodiscard]] Ring turned(double columns) const;
  /// Each pixel is read `share` of the given offsets away.
  [[nodiscard]] Ring sampled(const Ring& right_px, const Ring& down_px, float share) const;
  [[nodiscard]] Ring slopeRight() const;
  [[nodiscard]] Ring slopeDown() const;

 private:
  [[nodiscard]] size_t offset(int column) const { return static_cast<size_t>(column) * height_; }
  /// With `margin` more columns at each side.
  [[nodiscard]] std::vector<float> widened(int margin, int first = 0) const;
  /// Each column between `margin` more rows at each end, which mirror it.
  [[nodiscard]] std::vector<float> heightened(std::span<const float> columns, int margin) const;

  int width_ = 0;
  int height_ = 0;
  std::vector<float> values_;
};

/// `function` of the pixels at each place in rings of one size.
template <class Function, class... Others>
Ring pointwise(const Function& function, const Ring& first, const Others&... others) {
  Ring result(first.width(), first.height());
  float* out = result.values().data();
  const size_t count = first.values().size();
  for (size_t i = 0; i < count; ++i) out[i] = function(first.values()[i], others.values()[i]...);
  return result;
}

void addScaled(Ring& sum, double factor, const Ring& term);

}  // namespace cairn::omni
