#pragma once

#include "core/route/route.h"

namespace cairn::route {

/// A pose, told against the taught path.
struct PathPosition {
  double route_m = 0;
  /// To the left of the path.
  double side_m = 0;
  /// To the left of the taught heading.
  double turned_rad = 0;
  /// From the nearest point of the path. Past its ends that is more than the offset to the side.
  double distance_m = 0;
  size_t taught_record = 0;
};

/// The nodes laid end to end in one frame. That frame drifts as the taught odometry did, so two poses in it may only
/// be compared if they belong to nodes a few metres apart.
class Chain {
 public:
  /// A straight chain ignores the taught turns, for a drive that has no headings.
  explicit Chain(RoutePointer route, bool straight = false);

  [[nodiscard]] const Route& route() const { return *route_; }
  [[nodiscard]] bool isStraight() const { return straight_; }
  [[nodiscard]] size_t size() const { return poses_.size(); }
  [[nodiscard]] const std::vector<Pose>& poses() const { return poses_; }
  [[nodiscard]] const Pose& pose(size_t node) const { return poses_[node]; }
  [[nodiscard]] double routeM(size_t node) const { return route_m_[node]; }

  /// The first node at or after a place; the last node if there is none.
  [[nodiscard]] size_t nodeAt(double route_m) const;
  [[nodiscard]] Pose poseAt(double route_m) const;
  /// Among the nodes some metres to either side of `around`. Where the path doubles back, the heading decides.
  [[nodiscard]] size_t nearestNode(const Pose& pose, size_t around) const;
  /// `node` is the nearest.
  [[nodiscard]] PathPosition positionOf(const Pose& pose, size_t node) const;
  /// Of `nodes`, which ascend and are not empty, the index of the one nearest along the route.
  [[nodiscard]] size_t nearestOf(const std::vector<size_t>& nodes, size_t node) const;

 private:
  RoutePointer route_;
  bool straight_;
  std::vector<Pose> poses_;
  std::vector<double> route_m_;
};

/// The pose that lies `share` of the way from one to the other.
Pose between(const Pose& from, const Pose& to, double share);

}  // namespace cairn::route
