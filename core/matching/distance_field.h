#pragma once

#include <opencv2/core/mat.hpp>
#include <span>

#include "core/common/geometry.h"

namespace cairn::matching {

/// Square cells over a rectangle. Columns run along x and rows along y.
struct Lattice {
  /// Of the first cell, where x and y are least.
  Point corner;
  double cell_m = 1;
  int columns = 0;
  int rows = 0;

  static Lattice over(Point low, Point high, double cell_m);

  [[nodiscard]] size_t size() const { return static_cast<size_t>(columns) * static_cast<size_t>(rows); }
  /// Negative outside.
  [[nodiscard]] int indexOf(Point place) const {
    const Point cell = (1 / cell_m) * (place - corner);
    if (!(cell.x_m >= 0 && cell.y_m >= 0 && cell.x_m < columns && cell.y_m < rows)) return -1;
    return static_cast<int>(cell.y_m) * columns + static_cast<int>(cell.x_m);
  }
  [[nodiscard]] Point centreOf(int column, int row) const { return corner + cell_m * Point{column + 0.5, row + 0.5}; }
};

/// The distance from any place to the nearest obstacle, within 2% and a 255th of the reach.
/// It is the reach wherever no obstacle is that near, and off the lattice.
class DistanceField {
 public:
  struct Sample {
    double distance_m = 0;
    /// Away from the obstacle. Its length is 1, but less within a cell of an obstacle or of a ridge between two.
    Point gradient;
  };

  DistanceField() = default;
  /// To the centres of the cells that are not zero. The mask's first row is the one of least y.
  DistanceField(const cv::Mat1b& mask, Point corner, double cell_m, double reach_m);
  /// Near the points it is measured to their exact places, not to their cells.
  static DistanceField ofPoints(std::span<const Point> points, const Lattice& lattice, double reach_m);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] double reachM() const { return 255 * unit_m_; }

  /// From the centre of a cell, by Lattice::indexOf.
  [[nodiscard]] double atCell(int index) const { return unit_m_ * (index < 0 ? 255 : steps_.data[index]); }
  /// From the centre of the place's cell.
  [[nodiscard]] double at(Point place) const { return atCell(lattice_.indexOf(place)); }

  /// Interpolated between the cells.
  [[nodiscard]] Sample sample(Point place) const {
    const double per_m = 1 / lattice_.cell_m;
    const Point cell = per_m * (place - lattice_.corner) - Point{0.5, 0.5};
    if (!(cell.x_m >= 0 && cell.y_m >= 0 && cell.x_m < lattice_.columns - 1 && cell.y_m < lattice_.rows - 1))
      return {reachM(), {}};
    const int column = static_cast<int>(cell.x_m);
    const int row = static_cast<int>(cell.y_m);
    const Point share = cell - Point{1.0 * column, 1.0 * row};
    const uint8_t* low = steps_.data + static_cast<ptrdiff_t>(row) * lattice_.columns + column;
    const uint8_t* high = low + lattice_.columns;
    const double low_slope = low[1] - low[0];
    const double high_slope = high[1] - high[0];
    const double below = low[0] + share.x_m * low_slope;
    const double rise = high[0] + share.x_m * high_slope - below;
    return {unit_m_ * (below + share.y_m * rise),
            unit_m_ * per_m * Point{low_slope + share.y_m * (high_slope - low_slope), rise}};
  }

 private:
  Lattice lattice_;
  double unit_m_ = 1;
  cv::Mat1b steps_;
};

}  // namespace cairn::matching
