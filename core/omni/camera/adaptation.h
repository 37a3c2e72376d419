#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "core/common/mirror.h"

namespace cairn::omni {

/// Whether pictures of these sizes differ only in scale.
bool haveSameShape(cv::Size a, cv::Size b);

/// The same camera, for `images`, which may have another size than it was described for. Its optics and mounting are
/// kept. If the frame has another shape, it shows another part of the sensor, and the rim is looked for in `images`.
[[nodiscard]] Result<Camera> adaptedTo(const Camera& camera, std::span<const cv::Mat> images);

}  // namespace cairn::omni
