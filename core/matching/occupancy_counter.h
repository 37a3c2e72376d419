#pragma once

#include <opencv2/core/mat.hpp>

#include "core/common/geometry.h"

namespace cairn::matching {

/// The smallest upright rectangle around some places.
struct Bounds {
  Point low{1e300, 1e300};
  Point high{-1e300, -1e300};

  void include(Point place) {
    low = {std::min(low.x_m, place.x_m), std::min(low.y_m, place.y_m)};
    high = {std::max(high.x_m, place.x_m), std::max(high.y_m, place.y_m)};
  }
};

/// Counts, for each cell, the echoes that came from it and the beams that passed through it. Row 0 has the lowest y.
class OccupancyCounter {
 public:
  /// Cells are aligned with the origin. Throws Error if they would be more than 100 million.
  OccupancyCounter(const Bounds& bounds, double cell_m, int margin_cells);

  /// Whatever lies outside is left out.
  void addEcho(Point place);
  void addPass(Point from, Point to);

  [[nodiscard]] const cv::Mat1w& echoes() const { return echoes_; }
  [[nodiscard]] const cv::Mat1w& passes() const { return passes_; }
  /// The lower left corner.
  [[nodiscard]] Point corner() const { return corner_; }
  [[nodiscard]] cv::Point cellOf(Point place) const {
    return {cvFloor((place.x_m - corner_.x_m) * cells_per_m_), cvFloor((place.y_m - corner_.y_m) * cells_per_m_)};
  }
  [[nodiscard]] bool holds(cv::Point cell) const { return cell.inside({0, 0, echoes_.cols, echoes_.rows}); }

 private:
  Point corner_;
  double cells_per_m_;
  cv::Mat1w echoes_;
  cv::Mat1w passes_;
};

}  // namespace cairn::matching
