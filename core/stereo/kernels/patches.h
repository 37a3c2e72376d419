#pragma once

#include "core/stereo/kernels/retina.h"

// The work at full size, which is only ever done in small pieces around a candidate.
namespace cairn::stereo {

/// Strips reach this far above and below their row, and windows this far from their centre.
inline constexpr int kStripRadius = 6;

/// The x-gradient of the rows around one row of a picture. It ignores brightness offsets, and horizontal edges,
/// which carry no disparity.
class GradientStrip {
 public:
  /// Afterwards windows can be centred on the columns from `first_x` to `last_x`.
  void cut(const GreyPicture& picture, int y, int first_x, int last_x);
  [[nodiscard]] const float* at(int x, int rows_down) const { return rows_.row(kStripRadius + rows_down) + x; }
  [[nodiscard]] ptrdiff_t stride() const { return rows_.stride(); }

 private:
  Plane rows_;
};

/// 11 x 11 pixels, or 7 x 7.
enum class Window { kWhole, kQuarter };

/// Normalised correlation of the window at `own` with those at `other`, `other + 1` and so on. Both point into strips
/// of pictures of one width. `scores` needs room for two more whole vectors than `count`.
void correlate(const float* own, const float* other, ptrdiff_t stride, Window window, int count, float* scores);

/// The full-size corner near a peak of the saliency: the centroid of the corners and vertical edges around it. A
/// centroid moves smoothly with noise, where the strongest pixel would jump between neighbouring corners.
Spot anchorNear(const GreyPicture& picture, Spot pixel);

}  // namespace cairn::stereo
