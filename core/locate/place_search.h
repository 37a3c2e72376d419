#pragma once

#include <functional>

#include "core/locate/evidence.h"
#include "core/locate/wall_grid.h"

namespace cairn::locate {

/// The walls about a robot, in its frame and in a few points, as a search needs them.
class Outline {
 public:
  /// The rays may be from several sweeps. The earlier in the list are preferred.
  explicit Outline(const std::vector<matching::Ray>& rays);

  [[nodiscard]] bool empty() const { return echoes_ == 0; }

 private:
  friend class PlaceSearch;

  /// For each heading: the cells of the echoes, then of places that beams passed, from the robot's cell.
  std::vector<cv::Point> cells_;
  size_t points_ = 0;
  size_t echoes_ = 0;
};

/// Finds the poses at which an outline fits a grid, by correlating the two on coarse cells at every heading.
class PlaceSearch {
 public:
  /// `may_stand` is asked about the floor, in the grid's frame.
  PlaceSearch(const WallGrid& grid, const std::function<bool(Point)>& may_stand);

  /// The best pose of each few square metres and each eighth of a turn, on the map, with a merit of at most 1.
  /// It leaves out those below `least_merit`.
  void propose(const Outline& outline, size_t node, double least_merit, std::vector<Candidate>& candidates) const;
  /// As Map::searchCost.
  [[nodiscard]] double cost() const;

 private:
  static constexpr size_t kRunCells = 16;
  /// Neighbouring cells of one row, which are all scored at once.
  struct Run {
    int first = 0;
    /// 255 where a robot may stand, else 0.
    std::array<uint8_t, kRunCells> stands{};
  };

  Pose frame_;
  matching::Lattice lattice_;
  /// What an echo earns in each cell, then what a passing beam does.
  std::vector<uint8_t> rewards_;
  std::vector<Run> runs_;
};

}  // namespace cairn::locate
