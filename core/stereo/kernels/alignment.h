#pragma once

#include "core/stereo/kernels/retina.h"

namespace cairn::stereo {

/// A square of 15 x 15 samples around a place between pixels, from a cubic B-spline. That smooths by the same amount
/// at every fraction of a pixel, so no fraction is favoured.
struct Tile {
  static constexpr int kRadius = 7;
  static constexpr int kSide = 2 * kRadius + 1;
  using Samples = std::array<float, size_t{kSide} * kLanes>;

  Tile(const GreyPicture& picture, Spot centre);

  /// Less their weighted mean.
  alignas(64) Samples values;
  alignas(64) Samples slopes_x;
  alignas(64) Samples slopes_y;
  float mean = 0;
  float variance = 0;
};

/// The normal equations of moving one tile onto another, once their contrast is made equal.
struct TileDifference {
  /// The motion is a shift each way, and a change of the shift along x and along y.
  enum Unknown { kAlong, kDown, kStretch, kShear, kUnknownCount };

  TileDifference(const Tile& fixed, const Tile& moved);

  /// The lower triangle only.
  std::array<std::array<float, kUnknownCount>, kUnknownCount> normal{};
  std::array<float, kUnknownCount> pull{};
  float squared_miss = 0;
};

/// The root-mean-square difference of two tiles over their contrast, both smoothed so that pixel noise hardly counts.
/// `least_contrast`, in grey levels, keeps the noise of a faint place from counting either.
float mismatchOf(const Tile& a, const Tile& b, float least_contrast = 0);

}  // namespace cairn::stereo
