#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "core/omni/camera/mirror.h"

namespace cairn::omni {

/// `mirror`, with whichever of its centre, rings and struts are not set taken from images of one size. The rim may be
/// cut off by the frame. More images, taken at different places, give a surer answer; struts need three.
[[nodiscard]] Result<Mirror> findMirror(std::span<const cv::Mat> images, Mirror mirror = {});

/// Whether images of one size are panoramas already: twice as wide as high, as a 360-degree camera's are, or wider
/// strips whose two ends meet.
bool arePanoramas(std::span<const cv::Mat> images);

}  // namespace cairn::omni
