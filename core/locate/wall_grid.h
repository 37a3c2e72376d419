#pragma once

#include <optional>

#include "core/matching/beams.h"
#include "core/matching/distance_field.h"

namespace cairn::locate {

/// Walls and floor as range sensors meet them: of a whole plan, or of a few metres of route.
struct WallGrid {
  enum Cell : uint8_t { kUnseen, kFloor, kSolid };
  /// Far enough for a beam to stride through open floor.
  static constexpr double kReachM = 1.275;

  /// Of the lattice, on the map. All places below are in this frame.
  Pose frame;
  /// To the faces of the walls.
  matching::DistanceField faces;
  /// A Cell for each of the lattice's.
  cv::Mat1b cells;
  /// How far the faces may lie from the true walls.
  double error_m = 0.03;
  /// The faces are the middles of walls that a survey smeared wide.
  bool is_sharpened = false;

  [[nodiscard]] Cell cellAt(Point place) const {
    const int index = faces.lattice().indexOf(place);
    return index < 0 ? kUnseen : static_cast<Cell>(cells.data[index]);
  }

  /// How far a beam goes, between `from_m` and `to_m`, until it meets a wall or comes within `slope` times that
  /// distance of one.
  [[nodiscard]] std::optional<double> cast(Point origin, Point direction, double from_m, double to_m,
                                           double slope = 0) const {
    const matching::Lattice& lattice = faces.lattice();
    const double touch_m = 0.72 * lattice.cell_m;
    const Point start = (1 / lattice.cell_m) * (origin - lattice.corner);
    const Point stride = (1 / lattice.cell_m) * direction;
    for (double along_m = from_m; along_m < to_m;) {
      const Point cell = start + along_m * stride;
      if (!(cell.x_m >= 0 && cell.y_m >= 0 && cell.x_m < lattice.columns && cell.y_m < lattice.rows)) break;
      const double gap_m = faces.atCell(static_cast<int>(cell.y_m) * lattice.columns + static_cast<int>(cell.x_m));
      const double room_m = gap_m - std::max(touch_m, slope * along_m);
      if (room_m < 0) return along_m;
      along_m += std::max(room_m, touch_m);
    }
    return std::nullopt;
  }
};

}  // namespace cairn::locate
