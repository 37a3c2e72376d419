#pragma once

#include <array>

#include "core/mapping/graph.h"

namespace cairn::mapping {

/// The readings of a few beams at one pose.
struct Sounding {
  size_t record = 0;
  Pose pose;
  /// From the sounding before.
  UncertainPose step;

  struct Echo {
    size_t sensor = 0;
    /// In the robot's frame. It is flat if it lies on a wall.
    Surfel surfel;
  };
  std::vector<Echo> echoes;
};

/// Walls whose echoes have a smaller standard deviation along them are mostly furniture.
inline constexpr double kLongWallM = 0.25;

/// A straight stretch of wall, with the echoes that came from it.
struct Wall {
  matching::LineFit::Line line;
  struct Member {
    size_t sounding = 0;
    size_t echo = 0;
  };
  std::vector<Member> members;
};

/// Grows walls from the straightest traces that single sensors left, and marks the echoes on them as flat.
std::vector<Wall> findWalls(std::span<Sounding> soundings);

/// The directions, to a right angle, that long walls have had lately. In most buildings the next wall has one of them.
class WallDirections {
 public:
  void add(double direction_rad, double weight);
  /// After this much more travel.
  void fade(double travel_m);

  struct Usual {
    double direction_rad = 0;
    /// From 0 to 1.
    double trust = 0;
  };
  [[nodiscard]] Usual near(double direction_rad) const;

 private:
  /// For each degree, the weights and the weighted offsets from it.
  std::array<double, 90> weights_{};
  std::array<double, 90> offsets_deg_{};
};

/// Moves the soundings from `first_free` on so that their echoes lie on straight walls, as far as the odometry allows.
void adjustToWalls(std::span<Sounding> soundings, size_t first_free, const std::vector<Wall>& walls,
                   const WallDirections& directions);

}  // namespace cairn::mapping
