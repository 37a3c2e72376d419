#pragma once

#include <array>

#include "core/stereo/detect/features.h"
#include "core/stereo/detect/plane.h"

namespace cairn::stereo {

/// Borrowed pixels: 8-bit grey, or red, green and blue.
struct RawPixels {
  const uint8_t* pixels = nullptr;
  int width = 0;
  int height = 0;
  ptrdiff_t stride = 0;
  bool colour = false;
};

inline constexpr int kSmallestSidePx = 64;
inline constexpr int kLargestSidePx = 8192;

using GreyPicture = Grid<uint8_t>;
/// How far past its edges a grey picture may be read.
inline constexpr int kGreyMarginXPx = 64;
inline constexpr int kGreyMarginYPx = 24;

/// The picture at full size, for matching.
void makeGrey(const RawPixels& picture, GreyPicture& grey);

/// Shrinks a picture to cells, and splits it into three normalised colours and brightness.
class Retina {
 public:
  /// How far past its edges a channel may be read.
  static constexpr int kMargin = 10;

  void see(const RawPixels& picture, const Settings& settings);

  [[nodiscard]] const Plane& channel(int index) const { return channels_.at(static_cast<size_t>(index)); }
  [[nodiscard]] bool seesColour() const { return colour_; }
  [[nodiscard]] float meanLevel() const { return mean_level_; }

 private:
  std::array<Plane, kChannelCount> channels_;
  Grid<uint16_t> column_sums_;
  Plane colour_rows_;
  bool colour_ = false;
  float mean_level_ = 0;
};

}  // namespace cairn::stereo
