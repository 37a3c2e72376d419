#pragma once

#include "core/stereo/eyes.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {

/// Turns a rig's pictures of one size into a rectified pair, and places in that pair into positions.
class Rectifier {
 public:
  /// Throws an Error if the rig is for another size.
  Rectifier(StereoRig rig, cv::Size picture);

  [[nodiscard]] cv::Size pictureSize() const { return picture_; }
  /// The pictures themselves if they need no rectifying. Otherwise the result's pixels are valid until the next call.
  const PicturePair& rectify(const PicturePair& pictures);

  /// Where a place of the rectified left picture is in the one that was given.
  [[nodiscard]] Spot toOriginal(Spot rectified) const;
  /// The rig's baseline must have a unit.
  [[nodiscard]] Position positionOf(const Landmark& landmark) const;

 private:
  struct Warp {
    cv::Mat pixels;
    cv::Mat fractions;
  };

  StereoRig rig_;
  cv::Size picture_;
  bool raw_;
  Spot centre_;
  std::array<Warp, 2> warps_;
  cv::Mat left_sources_;
  PicturePair rectified_;
};

}  // namespace cairn::stereo
