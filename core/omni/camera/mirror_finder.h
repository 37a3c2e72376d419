#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "core/omni/camera/mirror.h"

namespace cairn::omni {

/// `mirror`, with whichever of its centre, rings and struts are not set taken from images of one size. The rim may be
/// cut off by the frame. More images, taken at different places, give a surer answer; struts need three.
[[nodiscard]] Result<Mirror> findMirror(std::span<const cv::Mat> images, Mirror mirror = {});

}  // namespace cairn::omni
