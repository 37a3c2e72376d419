#pragma once

#include "core/common/gaze.h"
#include "core/omni/camera/unwrapper.h"
#include "core/route/views.h"
#include "core/stereo/pipeline.h"

// From pictures to what a route keeps of them.
namespace cairn::route {

/// Only then do the pictures of pan-tilt cameras serve a route.
bool facesAhead(const Gaze& gaze);

class SkylineMaker {
 public:
  /// Throws Error if no such camera can exist.
  explicit SkylineMaker(const omni::Camera& camera);

  /// Fails if the image has another size than the camera's.
  [[nodiscard]] Result<Skyline> skylineOf(const cv::Mat& image) const;

 private:
  omni::Unwrapper unwrapper_;
};

/// For two cameras that look straight ahead from above the robot's turning point.
class BeaconFinder {
 public:
  /// Throws Error if the rig's baseline has no unit.
  explicit BeaconFinder(const stereo::StereoRig& rig);

  [[nodiscard]] Result<std::vector<Beacon>> beaconsOf(const stereo::PicturePair& pictures);

 private:
  stereo::StereoRig rig_;
  stereo::Pipeline pipeline_;
};

}  // namespace cairn::route
