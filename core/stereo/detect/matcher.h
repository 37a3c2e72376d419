#pragma once

#include "core/stereo/kernels/patches.h"
#include "core/stereo/kernels/saliency.h"
#include "core/stereo/landmark.h"

namespace cairn::stereo {

/// Two pictures of one size whose rows correspond, and where along a row a match may lie.
struct GreyPair {
  const GreyPicture* left = nullptr;
  const GreyPicture* right = nullptr;
  DisparityRange range;
  /// The mean grey level of the left picture.
  double level = 128;
};

/// No landmark lies nearer to the edge of a picture than this.
inline constexpr int kBorderPx = 8;

/// A disparity must pass the least of its range by this much to give a distance.
inline constexpr double kLeastParallaxPx = 0.5;

inline bool hasParallax(const Match& match, DisparityRange range) {
  return match.disparity_px > range.least_px + kLeastParallaxPx;
}

/// What an imperfect calibration adds to the error of a disparity. No picture shows it, and as with lens distortion it
/// grows towards the sides.
inline double calibrationErrorPx(const GreyPair& pair, Spot pixel, const Settings& settings) {
  const double aside = 2 * pixel.x / pair.left->width() - 1;
  return settings.calibration_error_px * (1 + 1.5 * aside * aside);
}

/// Finds a left pixel in the right picture at full size, and checks the result.
class Matcher {
 public:
  /// Correlates along the right row that lies `rows_down` lower. The disparity is good to a few tenths of a pixel.
  Match search(const GreyPair& pair, Spot pixel, const Settings& settings, int rows_down = 0);
  /// Searches, polishes, and checks that the result lies in its row and has parallax.
  Match measure(const GreyPair& pair, Spot pixel, const Settings& settings);
  /// The last checks on an accepted match: is it on a depth edge, does it hold from the right, and is it only the
  /// repeat of a pattern that lies nearer than the range?
  MatchStatus verify(const GreyPair& pair, Spot pixel, const Match& match);

 private:
  RivalPeaks bestPeaks(const float* own, const float* other, int count);
  bool quartersAgree(int x, int right_x);
  [[nodiscard]] bool isRivalled(const GreyPicture& own, const GreyPicture& other, int x, int y, int first_x, int count,
                                int matched_x) const;

  GradientStrip left_;
  GradientStrip right_;
  Plane scores_;
};

/// Aligns the two windows of a match by least squares, allowing for a slanted surface, unequal exposure and rows that
/// are slightly off. Sets the disparity, its uncertainty, the row offset and the mismatch.
void polish(const GreyPair& pair, Spot pixel, Match& match);

}  // namespace cairn::stereo
