#pragma once

#include <opencv2/core/mat.hpp>

#include "core/plan/frame.h"

namespace cairn::plan {

/// How far each place of a plan is from the face of a wall. Places are in metres from the picture's lower left corner,
/// along its sides.
class WallMap {
 public:
  /// `greys` has a byte for each pixel. What is darker than mid-grey is a wall.
  WallMap(const cv::Mat& greys, double m_per_px);

  /// Of the picture, for these places.
  [[nodiscard]] const Frame& frame() const { return frame_; }

  /// Off the plan, it is more than any echo misses by.
  [[nodiscard]] float gapM(Point place) const {
    const double column = place.x_m * cells_per_m_;
    const double row = place.y_m * cells_per_m_;
    const bool inside = column >= 0 && row >= 0 && column < gaps_m_.cols && row < gaps_m_.rows;
    return inside ? gaps_m_(static_cast<int>(row), static_cast<int>(column)) : 100;
  }

  [[nodiscard]] bool hasWallBetween(Point from, Point to) const;

  /// Where a robot could stand and see a wall within `reach_m`, about `step_m` apart.
  [[nodiscard]] std::vector<Point> floor(double step_m, double reach_m) const;

 private:
  Frame frame_;
  double cells_per_m_;
  /// These have their bottom row first.
  cv::Mat1f gaps_m_;
  cv::Mat1b is_floor_;
};

}  // namespace cairn::plan
