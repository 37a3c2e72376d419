#pragma once

#include <optional>
#include <span>

#include "core/navigate/floor.h"

namespace cairn::navigate {

/// Tries motions against the robot's whole outline. The guard knows only what the sensors report, and so nothing of
/// zones, of unknown floor, or of a wall that returns no echo.
class Sweep {
 public:
  /// Both must outlive this.
  Sweep(const Floor& floor, std::span<const Point> obstacles) : floor_(floor), obstacles_(obstacles) {}

  /// Between the body and the nearest obstacle.
  [[nodiscard]] double gapM(const Pose& pose) const;
  /// Whether the outline can move `distance_m` in this way without closing in on anything near.
  [[nodiscard]] bool isClear(const Pose& pose, const Velocity& velocity, double distance_m) const;
  /// Where the robot is once the fastest part of its outline has moved so far.
  [[nodiscard]] Pose after(const Pose& pose, const Velocity& velocity, double distance_m) const;

 private:
  const Floor& floor_;
  std::span<const Point> obstacles_;
};

/// A short move out of a tight spot: the one that gains most room, of those that the guard lets pass.
class Manoeuvre {
 public:
  Manoeuvre(const Floor& floor, const Sweep& sweep, const Pose& pose, const Situation& situation, Point aim);

  /// Nothing once it is over.
  std::optional<Velocity> steer(const Situation& situation);

 private:
  /// The best is last.
  std::vector<Velocity> choices_;
  double distance_m_;
  Pose start_;
  double began_s_;
};

}  // namespace cairn::navigate
