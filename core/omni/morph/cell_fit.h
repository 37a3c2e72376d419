#pragma once

#include <algorithm>
#include <array>

#include "core/common/geometry.h"
#include "core/omni/morph/ring.h"

namespace cairn::omni {

/// A place within a cell, as the share that each corner has in it.
using Shares = std::array<double, 3>;

/// A link or a triangle of taught views. Its nodes are the corners, followed by the middles of the sides from corner 0
/// to 1, 1 to 2 and 2 to 0. Views and positions between the nodes are quadratic in the shares.
struct Cell {
  size_t corners = 2;
  std::vector<Ring> views;
  std::vector<Point> positions;
  std::vector<double> roughnesses;

  [[nodiscard]] std::array<double, 6> weightsAt(const Shares& shares) const;
  [[nodiscard]] Point positionAt(const Shares& shares) const;
};

/// An appearance at about heading zero, ready to be fitted to cells.
class CellFitter {
 public:
  /// `expected` is the best view so far. Pixels count less where they differ from it, and blocked sectors not at all.
  /// `elevations_rad` has one entry for each row.
  CellFitter(const Ring& appearance, const Ring& expected, std::span<const double> elevations_rad);

  struct Fit {
    Shares shares{};
    /// The share of the weighted appearance that stays unexplained.
    double cost = 1;
    /// How much further the camera is turned to the left.
    double turn_rad = 0;
    /// The squared distance over which the cost doubles.
    double spread_m2 = 0;
    /// From the position to where the cost would be least if the cell had no border.
    Point overshoot;
    /// What should be seen at this place and tilt, once the turn is taken out.
    Ring expected;

    [[nodiscard]] size_t nearestCorner() const {
      return static_cast<size_t>(std::ranges::max_element(shares) - shares.begin());
    }
  };

  /// The place in the cell, and the small turn and tilt, that explain the appearance best.
  [[nodiscard]] Fit fit(const Cell& cell) const;

 private:
  static constexpr size_t kMotions = 3;

  Ring weights_;
  /// The appearance, then how it changes with a turn, a pitch and a roll.
  std::array<Ring, 1 + kMotions> basis_;
  std::array<std::array<double, 1 + kMotions>, 1 + kMotions> products_{};
};

}  // namespace cairn::omni
