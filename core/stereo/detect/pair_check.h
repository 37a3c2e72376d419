#pragma once

#include "core/common/result.h"
#include "core/stereo/detect/maxima.h"

namespace cairn::stereo {

/// Judges a pair as a whole. Unrelated pictures still give a few matches, and swapped ones give wrong distances.
class PairCheck {
 public:
  /// Throws an Error that names the fault: swapped eyes, rows that do not correspond, no parallax, nothing in common.
  /// `maxima` are the left picture's, and are reordered.
  void judge(std::span<Maximum> maxima, const GreyPair& pair);

 private:
  /// Adds to found_ the matches beyond doubt, searching `rows_px` above and below each row.
  void survey(std::span<const Maximum> maxima, const GreyPair& pair, int rows_px);
  Match searchRows(const GreyPair& pair, Spot pixel, int rows_px);
  void diagnose(std::span<const Maximum> maxima, const GreyPair& pair);

  Matcher matcher_;
  std::vector<Landmark> found_;
};

}  // namespace cairn::stereo
