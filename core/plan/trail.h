#pragma once

#include <map>

#include "core/plan/placed_path.h"

namespace cairn::plan {

/// A place on a placed run.
struct Waypoint {
  size_t run = 0;
  double travel_m = 0;
  Pose pose;
};

/// A placed run with the landmarks that were picked on it, by their travel.
struct Outing {
  std::string name;
  PlacedPath path;
  std::vector<double> landmarks_m;
};

/// Waypoints, sorted into squares so that those near a place are quick to find.
class WaypointIndex {
 public:
  WaypointIndex(std::vector<Waypoint> waypoints, double radius_m);

  /// The landmarks of the runs, in order.
  static WaypointIndex ofLandmarks(const std::vector<Outing>& runs, double radius_m);
  /// Their paths, at steps of `step_m`.
  static WaypointIndex ofPaths(const std::vector<Outing>& runs, double step_m, double radius_m);

  [[nodiscard]] const std::vector<Waypoint>& all() const { return waypoints_; }
  /// The indices of those within the radius, ascending: so run by run, in the order of travel.
  [[nodiscard]] std::vector<size_t> near(Point place) const;

 private:
  using Square = std::pair<int64_t, int64_t>;

  [[nodiscard]] Square squareOf(Point place) const;

  std::vector<Waypoint> waypoints_;
  double radius_m_;
  std::map<Square, std::vector<size_t>> squares_;
};

/// Cuts ascending indices into the stretches that are consecutive waypoints of one run: the single passes.
std::vector<std::span<const size_t>> passesIn(const std::vector<size_t>& indices, const WaypointIndex& paths);

}  // namespace cairn::plan
