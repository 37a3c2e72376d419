#pragma once

#include "core/locate/views.h"

namespace cairn::route {

/// A view at half its resolution, for a quick first comparison.
struct ForwardThumbnail {
  explicit ForwardThumbnail(const locate::ForwardView& view);

  std::vector<int8_t> cells;
  /// The roots of the summed squares, of these cells and of the whole view's.
  double norm = 0;
  double view_norm = 0;
};

/// How well a taught view fits, at the best shift of the picture.
struct ForwardFit {
  /// 1 for the same view, and about 0.1 for an unrelated one.
  double correlation = 0;
  /// How far the scene lies to the right of where it was taught, as a share of the picture's width.
  double right_share = 0;
  /// And how far down, in cells.
  int down = 0;
};

/// One view, ready to be compared with many taught ones.
class ForwardMatcher {
 public:
  explicit ForwardMatcher(const locate::ForwardView& seen);

  /// Over all shifts, in about a microsecond.
  [[nodiscard]] ForwardFit glance(const ForwardThumbnail& taught) const;
  /// In full, near the shift that a glance finds. Near things shift more than far ones, so each upright strip of the
  /// picture may slide a little further.
  [[nodiscard]] ForwardFit compare(const locate::ForwardView& taught, const ForwardThumbnail& thumbnail) const;

 private:
  explicit ForwardMatcher(const locate::ForwardView& seen, const ForwardThumbnail& thumbnail);

  /// Both lie within zeros, so that a shift is an offset.
  std::vector<int16_t> cells_;
  std::vector<int16_t> thumbnail_;
  double norm_;
  double thumbnail_norm_;
};

}  // namespace cairn::route
