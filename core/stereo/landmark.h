#pragma once

#include <cmath>
#include <string_view>

#include "core/stereo/detect/plane.h"

namespace cairn::stereo {

/// What became of a place that might have been a landmark.
enum class MatchStatus {
  kAccepted,
  kAtBorder,
  kNoLikeness,
  kAmbiguous,
  kOneSided,
  kDepthEdge,
  kOffRow,
  kTooFar,
  kRepeated,
  kCrowded,
  kOutranked,
  kUnpaired,
  kNoPeak,
};

/// The reason, as the end of a sentence that begins "This place".
std::string_view describe(MatchStatus status);

/// The search for one left pixel in the right picture.
struct Match {
  MatchStatus status = MatchStatus::kAtBorder;
  double disparity_px = std::nan("");
  /// The expected error of the disparity.
  double sigma_px = std::nan("");
  /// How much lower the place lies in the right picture.
  double row_offset_px = 0;
  /// The correlation at the best place, and at the best other place.
  double correlation = std::nan("");
  double rival = std::nan("");
  /// What differs between the aligned windows, as a share of their contrast. Depth edges and glints raise it.
  double mismatch = std::nan("");

  /// Near 0 for a match without a rival, and 1 for a tie.
  [[nodiscard]] double ambiguity() const { return (1.02 - correlation) / (1.02 - rival); }
  [[nodiscard]] bool accepted() const { return status == MatchStatus::kAccepted; }
};

/// A place that both eyes see, in the pixels of the rectified left picture.
struct Landmark {
  Spot pixel;
  Match match;
  /// From 0 to 1, the peak of the picture.
  double saliency = 0;
  /// How often the fields attended to it.
  int visits = 1;
  /// The same from frame to frame, once a Tracker has seen it.
  int id = 0;

  [[nodiscard]] Spot rightPixel() const { return {pixel.x - match.disparity_px, pixel.y + match.row_offset_px}; }
};

/// Leaves room for the rounding of printed places.
inline bool crowds(Spot a, Spot b, double spacing_px) { return distance(a, b) < spacing_px + 0.02; }

/// The two highest peaks of a curve.
struct RivalPeaks {
  double place = 0;
  double best = -1;
  double rival = -1;

  /// Counts the sample at `index` if it is a peak, at the top of the parabola through it and its neighbours.
  void offer(int index, double before, double middle, double after) {
    // Hardly any sample passes the first test, which keeps the branch predictable.
    if (middle < rival - 0.1 || middle < before || middle <= after) return;
    const double offset = 0.5 * (before - after) / (before - 2 * middle + after);
    const double height = std::min(middle + 0.25 * offset * (after - before), 1.0);
    if (height > best) place = index + offset;
    rival = std::max(rival, std::min(best, height));
    best = std::max(best, height);
  }
};

}  // namespace cairn::stereo
