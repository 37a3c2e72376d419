#pragma once

#include <array>
#include <opencv2/core/mat.hpp>

#include "core/omni/morph/ring.h"
#include "core/omni/settings.h"

namespace cairn::omni {

/// What a panorama looks like in any light: its log brightness less the local mean, over the local deviation.
/// `hidden` may be empty; where it is not zero, the result is.
Ring appearanceOf(const cv::Mat& panorama, const Settings& settings = {}, const cv::Mat& hidden = {});

/// How two appearances differ, sector by sector, so that whatever blocks part of the view can be left out.
class Difference {
 public:
  static constexpr int kSectorCount = 12;

  Difference(const Ring& one, const Ring& other);

  static int firstColumnOf(int sector, int width) { return sector * width / kSectorCount; }

  /// Over the best two thirds of the sectors: 0 if they are equal, and about 1 if they are unrelated.
  [[nodiscard]] double mismatch() const { return mismatch_; }
  [[nodiscard]] double mismatchOf(int sector) const { return costs_[static_cast<size_t>(sector)]; }
  /// Whether the sector differs so much more than the others that something must be in the way.
  [[nodiscard]] bool isBlocked(int sector) const { return costs_[static_cast<size_t>(sector)] > blocked_above_; }

 private:
  std::array<float, kSectorCount> costs_{};
  double mismatch_ = 1;
  double blocked_above_ = 1;
};

}  // namespace cairn::omni
