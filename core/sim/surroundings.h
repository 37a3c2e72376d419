#pragma once

#include <limits>
#include <memory>

#include "core/common/drive.h"
#include "core/sim/scene.h"

namespace cairn::sim {

/// A person who walks to and fro along a way. They stop short of a robot, and turn back if it stays in their way.
struct Walker {
  static constexpr double kRadiusM = 0.2;

  /// At least two places.
  std::vector<Point> way;
  double speed_m_per_s = 0.8;
  Point position = way.front();
  size_t aim = 1;
  bool returns = false;
  double stood_s = 0;
};

/// A world as it is at one moment: its walls, sorted into squares for quick rays, and the boxes and people in it.
/// Copies share the walls.
class Surroundings {
 public:
  explicit Surroundings(World world);

  [[nodiscard]] const World& world() const;
  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  [[nodiscard]] const std::vector<Wall>& boxSides() const { return box_sides_; }
  [[nodiscard]] const std::vector<Walker>& walkers() const { return walkers_; }

  void add(const Box& box);
  void add(Walker walker) { walkers_.push_back(std::move(walker)); }
  void removeBoxesAndWalkers();
  void moveWalkers(double duration_s, const Pose& robot, const Body& body);

  /// The nearest thing along a ray; at an infinite range if none is within reach.
  [[nodiscard]] Hit cast(const Pose& ray, double reach_m = std::numeric_limits<double>::infinity()) const;
  /// Between a body and the nearest thing, but at most `most_m`. Negative where they overlap.
  [[nodiscard]] double gapM(const Pose& pose, const Body& body, double most_m) const;

 private:
  class WallIndex;

  std::shared_ptr<const WallIndex> index_;
  std::vector<Box> boxes_;
  std::vector<Wall> box_sides_;
  std::vector<Walker> walkers_;
};

std::vector<Wall> sidesOf(const Box& box);

}  // namespace cairn::sim
