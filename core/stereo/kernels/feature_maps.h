#pragma once

#include "core/stereo/detect/features.h"
#include "core/stereo/kernels/retina.h"

namespace cairn::stereo {

/// One eye's 48 feature maps. They are held as 24 signed responses: map 2 n is the positive part of response n, and
/// map 2 n + 1 the negative part, without its sign.
class FeatureMaps {
 public:
  /// Allocates only when the size of the picture changes.
  void compute(const RawPixels& picture, const Settings& settings);

  [[nodiscard]] int width() const { return responses_.width(); }
  [[nodiscard]] int height() const { return responses_.height() / kResponseCount; }
  /// The responses before this one are zero throughout, as those to colour are in a grey picture.
  [[nodiscard]] int firstResponse() const { return retina_.seesColour() ? 0 : responseOf(kBrightness, kSmallCircle); }

  [[nodiscard]] float meanLevel() const { return retina_.meanLevel(); }

  /// Zero from the width up to the next whole vector.
  [[nodiscard]] const float* row(int response, int y) const { return responses_.row(y * kResponseCount + response); }
  [[nodiscard]] float value(int map, int x, int y) const {
    return std::max(0.F, map % 2 == 0 ? row(map / 2, y)[x] : -row(map / 2, y)[x]);
  }
  /// Every map's value in one cell.
  [[nodiscard]] MapValues at(int x, int y) const;

 private:
  Retina retina_;
  Plane responses_;
  Plane smoothed_rows_;
};

}  // namespace cairn::stereo
