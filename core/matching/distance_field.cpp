#include "core/matching/distance_field.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace cairn::matching {

Lattice Lattice::over(Point low, Point high, double cell_m) {
  const Point cells = (1 / cell_m) * (high - low);
  return {low, cell_m, static_cast<int>(cells.x_m) + 1, static_cast<int>(cells.y_m) + 1};
}

DistanceField::DistanceField(const cv::Mat1b& mask, Point corner, double cell_m, double reach_m)
    : lattice_{corner, cell_m, mask.cols, mask.rows}, unit_m_(reach_m / 255) {
  if (mask.empty()) return;
  cv::Mat cells;
  cv::distanceTransform(mask == 0, cells, cv::DIST_L2, cv::DIST_MASK_5);
  cells.convertTo(steps_, CV_8U, cell_m / unit_m_);
}

DistanceField DistanceField::ofPoints(std::span<const Point> points, const Lattice& lattice, double reach_m) {
  cv::Mat1b mask(lattice.rows, lattice.columns, uint8_t{0});
  for (const Point point : points) {
    if (const int index = lattice.indexOf(point); index >= 0) mask.data[index] = 1;
  }
  DistanceField field(mask, lattice.corner, lattice.cell_m, reach_m);
  constexpr int kExactCells = 2;
  constexpr uint8_t kExact = 2;
  for (const Point point : points) {
    const int index = lattice.indexOf(point);
    if (index < 0) continue;
    const cv::Rect near = cv::Rect(index % lattice.columns - kExactCells, index / lattice.columns - kExactCells,
                                   2 * kExactCells + 1, 2 * kExactCells + 1) &
                          cv::Rect({}, mask.size());
    for (int row = near.y; row < near.br().y; ++row) {
      for (int column = near.x; column < near.br().x; ++column) {
        const auto steps = cv::saturate_cast<uint8_t>(length(lattice.centreOf(column, row) - point) / field.unit_m_);
        uint8_t& cell = field.steps_(row, column);
        cell = mask(row, column) == kExact ? std::min(cell, steps) : steps;
        mask(row, column) = kExact;
      }
    }
  }
  return field;
}

}  // namespace cairn::matching
