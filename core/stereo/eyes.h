#pragma once

#include <opencv2/core/mat.hpp>

#include "core/stereo/detect/matcher.h"
#include "core/stereo/kernels/fields.h"

namespace cairn::stereo {

/// Each is 8-bit grey, or red, green and blue.
struct PicturePair {
  cv::Mat left;
  cv::Mat right;
};

/// Throws an Error unless the two are pictures of one size and within the limits.
void checkPictures(const PicturePair& pictures);

RawPixels viewOf(const cv::Mat& picture);

/// What is made of a pair before any landmark is chosen. The memory is kept from one pair to the next.
class Eyes {
 public:
  /// Works out the right eye's maps and saliency only if the settings need them or `both` asks for them.
  void look(const PicturePair& pictures, DisparityRange range, const MapValues& weights, const Settings& settings,
            bool both);

  [[nodiscard]] const FeatureMaps& maps(Eye eye) const { return maps_[eye]; }
  [[nodiscard]] const Plane& saliency(Eye eye) const { return saliency_[eye].plane(); }
  [[nodiscard]] GreyPair greys() const { return {&greys_[kLeft], &greys_[kRight], range_, maps_[kLeft].meanLevel()}; }

 private:
  DisparityRange range_;
  std::array<GreyPicture, 2> greys_;
  std::array<FeatureMaps, 2> maps_;
  std::array<Saliency, 2> saliency_;
};

}  // namespace cairn::stereo
