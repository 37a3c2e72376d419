#include "core/route/chain.h"

#include <algorithm>

namespace cairn::route {
namespace {

// A robot may skip a taught detour of this length, such as into a room and out again.
constexpr double kLongestDetourM = 10;
constexpr double kMetresPerRadian = 0.5;
// Where the path runs over itself, the robot stays on the pass that it is on.
constexpr double kSkipCostM = 0.01;
constexpr double kSamePassM = 0.6;

}  // namespace

Pose between(const Pose& from, const Pose& to, double share) {
  return {from.position + share * (to.position - from.position),
          wrapped(from.heading_rad + share * wrapped(to.heading_rad - from.heading_rad))};
}

Chain::Chain(RoutePointer route, bool straight)
    : route_(std::move(route)), straight_(straight || !route_->has_headings) {
  Pose pose;
  for (const Node& node : route_->nodes) {
    pose = straight_ && route_->has_headings ? Pose{{node.route_m, 0}, 0} : pose.toOuter(node.step);
    poses_.push_back(pose);
    route_m_.push_back(node.route_m);
  }
}

size_t Chain::nodeAt(double route_m) const {
  return std::min(static_cast<size_t>(std::ranges::lower_bound(route_m_, route_m) - route_m_.begin()), size() - 1);
}

Pose Chain::poseAt(double route_m) const {
  const size_t node = nodeAt(route_m);
  if (node == 0 || route_m >= route_m_[node]) return poses_[node];
  return between(poses_[node - 1], poses_[node],
                 (route_m - route_m_[node - 1]) / (route_m_[node] - route_m_[node - 1]));
}

size_t Chain::nearestNode(const Pose& pose, size_t around) const {
  const auto cheapest = [&](size_t middle, double reach_m, double metres_per_radian) {
    size_t best = middle;
    double least = std::numeric_limits<double>::infinity();
    for (size_t i = nodeAt(route_m_[middle] - reach_m); i < size() && route_m_[i] <= route_m_[middle] + reach_m; ++i) {
      const Point offset = pose.position - poses_[i].position;
      const double turn_m = metres_per_radian * wrapped(pose.heading_rad - poses_[i].heading_rad);
      const double cost = dot(offset, offset) + turn_m * turn_m + kSkipCostM * std::abs(route_m_[i] - route_m_[middle]);
      if (cost < least) {
        least = cost;
        best = i;
      }
    }
    return best;
  };
  return cheapest(cheapest(around, kLongestDetourM, kMetresPerRadian), kSamePassM, kMetresPerRadian / 10);
}

PathPosition Chain::positionOf(const Pose& pose, size_t node) const {
  Pose foot = poses_[node];
  PathPosition place{.route_m = route_m_[node],
                     .distance_m = length(pose.position - foot.position),
                     .taught_record = route_->nodes[node].record};
  for (size_t from = node - std::min<size_t>(node, 1); from <= node && from + 1 < size(); ++from) {
    const Point span = poses_[from + 1].position - poses_[from].position;
    if (dot(span, span) == 0) continue;
    const double share = std::clamp(dot(pose.position - poses_[from].position, span) / dot(span, span), 0.0, 1.0);
    const Pose point = between(poses_[from], poses_[from + 1], share);
    const double distance_m = length(pose.position - point.position);
    if (distance_m >= place.distance_m) continue;
    const double record = std::lerp(static_cast<double>(route_->nodes[from].record),
                                    static_cast<double>(route_->nodes[from + 1].record), share);
    foot = point;
    place = {.route_m = std::lerp(route_m_[from], route_m_[from + 1], share),
             .distance_m = distance_m,
             .taught_record = static_cast<size_t>(std::lround(record))};
  }
  const Pose offset = foot.toInner(pose);
  place.side_m = offset.position.y_m;
  place.turned_rad = offset.heading_rad;
  return place;
}

size_t Chain::nearestOf(const std::vector<size_t>& nodes, size_t node) const {
  const auto after = static_cast<size_t>(std::ranges::lower_bound(nodes, node) - nodes.begin());
  if (after == nodes.size()) return after - 1;
  if (after == 0) return 0;
  return route_m_[node] - route_m_[nodes[after - 1]] < route_m_[nodes[after]] - route_m_[node] ? after - 1 : after;
}

}  // namespace cairn::route
