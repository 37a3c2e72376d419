#pragma once

#include <opencv2/core/mat.hpp>

#include "core/common/result.h"
#include "core/formats/ros/messages.h"

namespace cairn::ros {

/// As 8-bit RGB.
[[nodiscard]] Result<cv::Mat> toPicture(const Image& image);
[[nodiscard]] Result<cv::Mat> toPicture(const CompressedImage& image);

}  // namespace cairn::ros
