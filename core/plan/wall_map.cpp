#include "core/plan/wall_map.h"

#include <opencv2/imgproc.hpp>

#include "core/plan/occupancy.h"

namespace cairn::plan {
namespace {

constexpr double kFinestWallCellM = 0.04;
constexpr double kMostWallCellsAlong = 5000;

/// The share of each cell that `mask` covers, bottom row first.
cv::Mat inWallCells(const cv::Mat& mask, double cells_per_px) {
  cv::Mat cells;
  const auto side = [=](int pixels) { return std::max(cvRound(pixels * cells_per_px), 1); };
  cv::resize(mask, cells, {side(mask.cols), side(mask.rows)}, 0, 0, cv::INTER_AREA);
  cv::flip(cells, cells, 0);
  return cells;
}

}  // namespace

WallMap::WallMap(const cv::Mat& greys, double m_per_px)
    : frame_{greys.cols, greys.rows, m_per_px},
      cells_per_m_(1 / std::max({m_per_px, kFinestWallCellM,
                                 std::max(greys.cols, greys.rows) * m_per_px / kMostWallCellsAlong})) {
  const cv::Mat walls = inWallCells(greys < 128, cells_per_m_ * m_per_px) > 0;
  is_floor_ = (inWallCells(greys > +kUnknown, cells_per_m_ * m_per_px) > 127) & ~walls;
  // Only the faces count, or any reading would fit inside a solid block.
  cv::Mat cores;
  cv::erode(walls, cores, {});
  cv::distanceTransform(~walls | cores, gaps_m_, cv::DIST_L2, cv::DIST_MASK_5);
  gaps_m_ /= cells_per_m_;
}

bool WallMap::hasWallBetween(Point from, Point to) const {
  const double length_m = length(to - from);
  for (double along_m = 0; along_m < length_m;) {
    const double gap_m = gapM(from + along_m / length_m * (to - from));
    if (gap_m == 0) return true;
    along_m += std::max(gap_m - 1.5 / cells_per_m_, 0.5 / cells_per_m_);
  }
  return false;
}

std::vector<Point> WallMap::floor(double step_m, double reach_m) const {
  const int step = std::max(cvRound(step_m * cells_per_m_), 1);
  std::vector<Point> places;
  for (int row = 0; row < is_floor_.rows; row += step) {
    for (int column = 0; column < is_floor_.cols; column += step) {
      if (is_floor_(row, column) != 0 && gaps_m_(row, column) < reach_m)
        places.push_back(1 / cells_per_m_ * Point{column + 0.5, row + 0.5});
    }
  }
  return places;
}

}  // namespace cairn::plan
