#pragma once

#include "core/common/progress.h"
#include "core/route/evidence.h"
#include "core/route/senses/taught_pulses.h"

namespace cairn::route {

/// Square cells over a rectangle of a local frame.
struct Lattice {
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

/// A set of directions, in sixteenths of a turn.
using Directions = uint16_t;

inline size_t sixteenthOf(Point direction) {
  return static_cast<size_t>(std::lround(16 + 8 * directionOf(direction) / kPi)) % 16;
}

struct WallPoint {
  Point place;
  /// Of the beams that it should answer. A smooth wall sends a slanting pulse away, which then seems to pass through.
  Directions answers = 0;
};

/// What the taught readings of a few metres of route say about walls and free floor, in a frame of that stretch.
class LocalMap {
 public:
  /// The distance to the nearest wall is not told beyond this.
  static constexpr double kFarM = 0.635;

  LocalMap(const Chain& chain, const matching::Beams& beams, double from_m, double to_m);

  [[nodiscard]] const Pose& frame() const { return frame_; }
  [[nodiscard]] const std::vector<WallPoint>& walls() const { return walls_; }
  [[nodiscard]] double wallDistanceM(Point place) const;
  [[nodiscard]] bool isFree(Point place) const {
    const int index = lattice_.indexOf(place);
    return index >= 0 && (cells_[static_cast<size_t>(index)] & kFreeBit) != 0;
  }

  /// Adds the poses near this stretch at which the most echoes, given in the robot's frame, fall on walls.
  void propose(const Chain& chain, std::span<const Point> echoes, std::vector<Candidate>& candidates) const;

 private:
  static constexpr uint8_t kFreeBit = 128;
  static constexpr uint8_t kDistanceBits = 127;
  static constexpr double kDistanceUnitM = kFarM / kDistanceBits;

  void measureDistances();
  void prepareSearch(const Chain& chain, double tolerance_m);

  Pose frame_;
  size_t first_node_;
  size_t last_node_;
  std::vector<WallPoint> walls_;
  Lattice lattice_;
  std::vector<uint8_t> cells_;
  /// Where the robot is sought, and on the same cells but wider, what an echo earns there.
  Lattice stands_;
  Lattice rewards_lattice_;
  std::vector<int8_t> rewards_;
};

/// Local maps along the whole route.
class RangeMaps {
 public:
  RangeMaps(const Chain& chain, const Progress& progress);

  [[nodiscard]] const LocalMap& at(size_t node) const { return maps_[indexAt(chain_->routeM(node))]; }
  /// Whether a laser taught them, with a scan each metre or closer, so that all it sees again should be in them.
  [[nodiscard]] bool holdFineDetail() const { return hold_fine_detail_; }
  [[nodiscard]] TaughtPulses pulsesAbout(size_t node, const Pose& pose) const { return {*chain_, beams_, node, pose}; }
  [[nodiscard]] std::vector<Candidate> propose(std::span<const Point> echoes, double from_m, double to_m) const;

 private:
  [[nodiscard]] size_t indexAt(double route_m) const;

  const Chain* chain_;
  matching::Beams beams_;
  bool hold_fine_detail_;
  std::vector<LocalMap> maps_;
};

inline double LocalMap::wallDistanceM(Point place) const {
  const Point cell = (1 / lattice_.cell_m) * (place - lattice_.corner) - Point{0.5, 0.5};
  if (!(cell.x_m >= 0 && cell.y_m >= 0 && cell.x_m < lattice_.columns - 1 && cell.y_m < lattice_.rows - 1))
    return kFarM;
  const int column = static_cast<int>(cell.x_m);
  const int row = static_cast<int>(cell.y_m);
  const auto along_row = [&](int in_row) {
    const uint8_t* pair = cells_.data() + static_cast<ptrdiff_t>(in_row) * lattice_.columns + column;
    const int left = pair[0] & kDistanceBits;
    return left + (cell.x_m - column) * ((pair[1] & kDistanceBits) - left);
  };
  const double below = along_row(row);
  return kDistanceUnitM * (below + (cell.y_m - row) * (along_row(row + 1) - below));
}

}  // namespace cairn::route
