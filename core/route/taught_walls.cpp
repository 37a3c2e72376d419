#include "core/route/taught_walls.h"

#include <algorithm>
#include <limits>

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/locate/steps.h"
#include "core/route/local_grid.h"

namespace cairn::route {
namespace {

// A laser's steps are corrected while teaching, so its readings agree over a longer way.
constexpr double kLaserStretchM = 4;
constexpr double kSonarStretchM = 2;
constexpr double kLaserMarginM = 5;
constexpr double kSonarMarginM = 3;
constexpr double kLaserScanSpacingM = 0.18;
constexpr double kFarthestStandM = 1.1;

// How far a taught pulse may stray and still count as going the same way.
constexpr double kPulsesAlongRouteM = 2.5;
constexpr double kSameLineRad = radians(11.5);
constexpr double kSameLineAsideM = 0.25;
constexpr double kSameLineAheadM = 1;
constexpr double kSameRangeM = 0.05;
constexpr double kPulsesToBeHalfSure = 2;
constexpr size_t kPulseDirections = 64;

/// Counted from a whole turn back, so that it is never negative.
size_t pulseDirectionOf(double direction_rad) {
  return static_cast<size_t>((direction_rad / (2 * kPi) + 1) * kPulseDirections);
}

/// From the left wall to the right one at each node, as a median over a few, so that flickering echoes are no variety.
std::vector<double> widthsOf(const Route& route, const matching::Beams& beams) {
  constexpr double kSidewaysSine = 0.94;
  constexpr size_t kMedianOver = 5;
  std::vector<double> widths_m;
  for (const Node& node : route.nodes) {
    if (node.ranges_m.empty()) continue;
    const std::vector<matching::Ray> rays = beams.rays(node.ranges_m);
    if (rays.empty()) continue;
    const auto [right, left] =
        std::ranges::minmax(rays, {}, [](const matching::Ray& ray) { return ray.direction.y_m; });
    if (left.echoes && right.echoes && std::min(left.direction.y_m, -right.direction.y_m) > kSidewaysSine)
      widths_m.push_back(left.end().y_m - right.end().y_m);
  }
  std::vector<double> medians_m;
  for (size_t i = 0; i + kMedianOver <= widths_m.size(); ++i)
    medians_m.push_back(quantile({&widths_m[i], &widths_m[i] + kMedianOver}, 0.5));
  return medians_m;
}

/// By the chance that two places of the route are equally wide.
double varietyOf(const Route& route, const matching::Beams& beams) {
  constexpr double kSameWidthM = 0.05;
  // As in Wean Hall's corridor, and in the Intel lab or Freiburg 079.
  constexpr double kChanceIfUniform = 0.2;
  constexpr double kChanceIfVaried = 0.05;
  std::vector<double> widths_m = widthsOf(route, beams);
  if (widths_m.empty()) return 0;
  std::ranges::sort(widths_m);
  double pairs = 0;
  for (const double width_m : widths_m) {
    pairs += static_cast<double>(std::ranges::lower_bound(widths_m, width_m + kSameWidthM) -
                                 std::ranges::lower_bound(widths_m, width_m - kSameWidthM));
  }
  const double chance = pairs / std::pow(widths_m.size(), 2);
  return std::clamp(std::log(kChanceIfUniform / chance) / std::log(kChanceIfUniform / kChanceIfVaried), 0.0, 1.0);
}

}  // namespace

TaughtWalls::TaughtWalls(const Chain& chain, const Progress& progress)
    : chain_(&chain),
      beams_(chain.route().rig, locate::farthestScanM(locate::MapSource::kLaserRoute)),
      stretch_m_(beams_.isLaser() ? kLaserStretchM : kSonarStretchM) {
  const auto count = static_cast<size_t>(chain.route().lengthM() / stretch_m_) + 1;
  stretches_ = parallelMap(count, progress, [&](size_t i, const Progress&) {
    return stretchOver(static_cast<double>(i) * stretch_m_, static_cast<double>(i + 1) * stretch_m_);
  });
  if (beams_.isLaser()) return;
  variety_ = varietyOf(chain.route(), beams_);
  pulses_.resize(kPulseDirections);
  for (size_t node = 0; node < chain.size(); ++node) {
    const std::vector<float>& ranges_m = chain.route().nodes[node].ranges_m;
    if (ranges_m.empty()) continue;
    const matching::Transform teacher(chain.pose(node));
    for (const matching::Ray& own : beams_.rays(ranges_m)) {
      const matching::Ray ray = teacher.toOuter(own);
      const double direction_rad = directionOf(ray.direction);
      for (size_t i = pulseDirectionOf(direction_rad - kSameLineRad);
           i <= pulseDirectionOf(direction_rad + kSameLineRad); ++i)
        pulses_[i % kPulseDirections].push_back({chain.routeM(node), ray});
    }
  }
}

TaughtWalls::Stretch TaughtWalls::stretchOver(double from_m, double to_m) const {
  const Chain& chain = *chain_;
  const Pose frame = chain.poseAt((from_m + to_m) / 2);
  const double margin_m = beams_.isLaser() ? kLaserMarginM : kSonarMarginM;
  std::vector<matching::Ray> rays;
  std::vector<Point> path;
  std::optional<Pose> last_scan;
  for (size_t i = chain.nodeAt(from_m - margin_m); i < chain.size() && chain.routeM(i) <= to_m + margin_m; ++i) {
    const Pose pose = frame.toInner(chain.pose(i));
    if (chain.routeM(i) > from_m - 0.2 && chain.routeM(i) < to_m + 0.2) path.push_back(pose.position);
    const std::vector<float>& ranges_m = chain.route().nodes[i].ranges_m;
    if (ranges_m.empty()) continue;
    if (beams_.isLaser() && last_scan && locate::progressOf(last_scan->toInner(pose)) < kLaserScanSpacingM) continue;
    last_scan = pose;
    const matching::Transform robot(pose);
    for (const matching::Ray& ray : thinned(beams_.rays(ranges_m), beams_.isLaser() ? kLocalCellM : 0))
      rays.push_back(robot.toOuter(ray));
  }
  locate::WallGrid grid = localGridOf(rays, beams_, frame);
  locate::PlaceSearch search(grid, [&](Point place) {
    return std::ranges::any_of(
        path, [&](Point on) { return dot(on - place, on - place) < kFarthestStandM * kFarthestStandM; });
  });
  return {chain.nodeAt((from_m + to_m) / 2), std::move(grid), std::move(search)};
}

locate::MapSource TaughtWalls::source() const {
  return beams_.isLaser() ? locate::MapSource::kLaserRoute : locate::MapSource::kSonarRoute;
}

const locate::WallGrid& TaughtWalls::gridAt(size_t node) const {
  return stretches_[std::min(static_cast<size_t>(chain_->routeM(node) / stretch_m_), stretches_.size() - 1)].grid;
}

std::vector<locate::Candidate> TaughtWalls::propose(const locate::Outline& outline) const {
  constexpr double kMeritFacingBack = 0.9;
  std::vector<locate::Candidate> candidates;
  for (const Stretch& stretch : stretches_) stretch.search.propose(outline, stretch.middle_node, 0.45, candidates);
  keepBest(candidates, 3 * kCandidates);
  for (locate::Candidate& candidate : candidates) {
    candidate.node = chain_->nearestNode(candidate.pose, candidate.node);
    const double turned_rad = wrapped(candidate.pose.heading_rad - chain_->pose(candidate.node).heading_rad);
    if (std::abs(turned_rad) > radians(50)) candidate.merit *= kMeritFacingBack;
  }
  keepBest(candidates, kCandidates);
  return candidates;
}

locate::Precedent TaughtWalls::precedentOf(size_t node, const matching::Ray& ping) const {
  if (pulses_.empty()) return {};
  const std::vector<Pulse>& pulses = pulses_[pulseDirectionOf(directionOf(ping.direction)) % kPulseDirections];
  const double route_m = chain_->routeM(node);
  const double same_line_cosine = std::cos(kSameLineRad);
  double count = 0;
  double weights = 0.05;
  double weighted_likeness = 0;
  double least_error_m = std::numeric_limits<double>::infinity();
  for (auto pulse = std::ranges::lower_bound(pulses, route_m - kPulsesAlongRouteM, {}, &Pulse::route_m);
       pulse != pulses.end() && pulse->route_m < route_m + kPulsesAlongRouteM; ++pulse) {
    const matching::Ray& taught = pulse->ray;
    const double ahead_m = dot(ping.direction, taught.origin - ping.origin);
    const double aside_m = cross(ping.direction, taught.at(ping.range_m / 2 - ahead_m) - ping.origin);
    if (std::abs(aside_m) > kSameLineAsideM || std::abs(ahead_m) > kSameLineAheadM ||
        dot(taught.direction, ping.direction) < same_line_cosine) {
      continue;
    }
    ++count;
    const double error_m = ping.echoes || taught.echoes ? length(taught.end() - ping.origin) - ping.range_m : 0;
    least_error_m = std::min(least_error_m, std::abs(error_m));
    const double weight = locate::closeness(aside_m, 0.4 * kSameLineAsideM);
    weights += weight;
    weighted_likeness += weight * locate::closeness(error_m, kSameRangeM);
  }
  return {locate::closeness(least_error_m, kSameRangeM), count / (count + kPulsesToBeHalfSure),
          weighted_likeness / weights};
}

}  // namespace cairn::route
