#pragma once

#include <opencv2/core/mat.hpp>

#include "core/locate/views.h"

namespace cairn::route {

/// Takes bytes, grey or RGB, of any size. A picture that is too dark or too plain to be known by gives an empty view.
locate::ForwardView forwardViewOf(const cv::Mat& picture);

}  // namespace cairn::route
