#include "core/matching/occupancy_counter.h"

#include "core/common/result.h"

namespace cairn::matching {
namespace {

constexpr double kMostCountedCells = 100e6;

void countOneMore(uint16_t& count) { count += count != UINT16_MAX; }

}  // namespace

OccupancyCounter::OccupancyCounter(const Bounds& bounds, double cell_m, int margin_cells) : cells_per_m_(1 / cell_m) {
  const Point first{std::floor(bounds.low.x_m / cell_m) - margin_cells,
                    std::floor(bounds.low.y_m / cell_m) - margin_cells};
  const Point size = cells_per_m_ * bounds.high - first + Point{margin_cells + 1.0, margin_cells + 1.0};
  if (!(size.x_m * size.y_m <= kMostCountedCells)) {
    throw Error(
        "{:.0f} m x {:.0f} m in cells of {} m is more than the limit of {:.0f} million cells; choose larger ones",
        bounds.high.x_m - bounds.low.x_m, bounds.high.y_m - bounds.low.y_m, cell_m, kMostCountedCells / 1e6);
  }
  corner_ = cell_m * first;
  echoes_ = cv::Mat1w::zeros(static_cast<int>(size.y_m), static_cast<int>(size.x_m));
  passes_ = cv::Mat1w::zeros(echoes_.size());
}

void OccupancyCounter::addEcho(Point place) {
  if (const cv::Point cell = cellOf(place); holds(cell)) countOneMore(echoes_(cell));
}

void OccupancyCounter::addPass(Point from, Point to) {
  if (!holds(cellOf(from)) || !holds(cellOf(to))) return;
  // One cell for each step along the longer axis, in fixed point.
  constexpr int kShift = 24;
  const Point start = (cells_per_m_ * (1 << kShift)) * (from - corner_);
  const Point way = cells_per_m_ * (to - from);
  const double longer = std::max({std::abs(way.x_m), std::abs(way.y_m), 1.0});
  const auto step_x = static_cast<int64_t>(way.x_m / longer * (1 << kShift));
  const auto step_y = static_cast<int64_t>(way.y_m / longer * (1 << kShift));
  auto x = static_cast<int64_t>(start.x_m);
  auto y = static_cast<int64_t>(start.y_m);
  uint16_t* const cells = passes_[0];
  const int64_t columns = passes_.cols;
  for (auto left = static_cast<int>(longer); left > 0; --left, x += step_x, y += step_y) {
    countOneMore(cells[(y >> kShift) * columns + (x >> kShift)]);
  }
}

}  // namespace cairn::matching
