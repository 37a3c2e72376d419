#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/common/files.h"

namespace cairn::stereo {

/// True disparities in pixels as CV_32FC1, with NaN where they are unknown. Reads PFM, and grey pictures in which zero
/// is unknown. `levels_per_px` defaults to 256 for 16 bits, as KITTI has it, and must be given for 8 bits.
[[nodiscard]] Result<cv::Mat> loadDisparities(const Path& path, std::optional<double> levels_per_px = {});

}  // namespace cairn::stereo
