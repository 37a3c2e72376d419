#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#include "core/common/spot.h"

namespace cairn::stereo {

/// The most floats that one vector instruction handles here. Rows are padded to a multiple of it.
inline constexpr int kLanes = 16;

constexpr int wholeVectors(int count) { return (count + kLanes - 1) / kLanes * kLanes; }

template <class T>
struct VectorAligned {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{kLanes * sizeof(float)};

  VectorAligned() = default;
  template <class Other>
  explicit VectorAligned(const VectorAligned<Other>& /*other*/) {}
  T* allocate(size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* values, size_t /*count*/) { ::operator delete(values, kAlignment); }
  bool operator==(const VectorAligned&) const = default;
};

/// A two-dimensional array with a margin, so that filters can read past its edges without a test.
template <class T>
class Grid {
 public:
  /// Keeps the memory and the values if nothing changes; otherwise all is zero, margins included.
  void resize(int width, int height, int margin_x = 0, int margin_y = 0) {
    margin_x = wholeVectors(margin_x);
    if (width == width_ && height == height_ && margin_x == margin_x_ && margin_y == margin_y_) return;
    width_ = width;
    height_ = height;
    margin_x_ = margin_x;
    margin_y_ = margin_y;
    stride_ = wholeVectors(width) + 2 * margin_x;
    values_.assign(static_cast<size_t>(stride_ * (height + 2 * margin_y)), T{});
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }

  [[nodiscard]] T* row(int y) { return values_.data() + (y + margin_y_) * stride_ + margin_x_; }
  [[nodiscard]] const T* row(int y) const { return values_.data() + (y + margin_y_) * stride_ + margin_x_; }
  T& operator()(int x, int y) { return row(y)[x]; }
  const T& operator()(int x, int y) const { return row(y)[x]; }

  void fill(T value) { std::ranges::fill(values_, value); }

  /// Repeats the first and the last value of a row through its margins.
  void extendRow(int y) {
    T* values = row(y);
    std::fill(values - margin_x_, values, values[0]);
    std::fill(values + width_, values + stride_ - margin_x_, values[width_ - 1]);
  }

  /// Repeats the outermost values through all margins.
  void extendEdges() {
    for (int y = 0; y < height_; ++y) extendRow(y);
    for (int y = 1; y <= margin_y_; ++y) {
      std::copy_n(row(0) - margin_x_, stride_, row(-y) - margin_x_);
      std::copy_n(row(height_ - 1) - margin_x_, stride_, row(height_ - 1 + y) - margin_x_);
    }
  }

 private:
  int width_ = 0;
  int height_ = 0;
  int margin_x_ = 0;
  int margin_y_ = 0;
  ptrdiff_t stride_ = 0;
  std::vector<T, VectorAligned<T>> values_;
};

using Plane = Grid<float>;

inline double distance(Spot a, Spot b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

/// A cell of the feature maps covers this many pixels each way.
inline constexpr int kCellPx = 4;

constexpr Spot toPixels(Spot cell) { return {kCellPx * cell.x + 1.5, kCellPx * cell.y + 1.5}; }
constexpr Spot toCells(Spot pixel) { return {(pixel.x - 1.5) / kCellPx, (pixel.y - 1.5) / kCellPx}; }

struct MapCell {
  int x = 0;
  int y = 0;

  [[nodiscard]] Spot pixel() const { return toPixels({static_cast<double>(x), static_cast<double>(y)}); }
  bool operator==(const MapCell&) const = default;
};

}  // namespace cairn::stereo
