#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>
#include <vector>

#include "core/common/geometry.h"

namespace cairn::omni {

/// Where a panorama was taken.
struct Viewpoint {
  Point position;
  std::optional<double> heading_rad;
  /// Set if the user groups the places into situations.
  std::optional<int> situation;
};

struct View {
  /// Bytes, grey or RGB, in the size that the model's Unwrapper gives.
  cv::Mat panorama;
  Viewpoint place;
};

/// Columns of a panorama. They may run past its right edge and on from the left one.
struct Sector {
  int first_column = 0;
  int columns = 0;
  bool is_dropped = false;
};

struct Estimate {
  Pose pose;
  /// The expected root-mean-square distance from the truth.
  double sigma_m = 0;
  /// If not, the place was not taught or looks like several, and the pose is only the best guess.
  bool is_located = false;
  /// 0 for an image that is just as expected at this pose, and about 1 for an unrelated one.
  double mismatch = 1;
  int situation = 0;
  size_t nearest_view = 0;
  std::vector<Sector> sectors;
};

/// Limits a search to the taught views within a circle.
struct Vicinity {
  Point centre;
  double radius_m = 0;

  [[nodiscard]] bool holds(Point position) const { return length(position - centre) <= radius_m; }
};

}  // namespace cairn::omni
