#include "core/plan/trail.h"

namespace cairn::plan {

WaypointIndex::WaypointIndex(std::vector<Waypoint> waypoints, double radius_m)
    : waypoints_(std::move(waypoints)), radius_m_(radius_m) {
  for (size_t i = 0; i < waypoints_.size(); ++i) squares_[squareOf(waypoints_[i].pose.position)].push_back(i);
}

WaypointIndex WaypointIndex::ofLandmarks(const std::vector<Outing>& runs, double radius_m) {
  std::vector<Waypoint> waypoints;
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const double travel_m : runs[run].landmarks_m) {
      if (!runs[run].path.isUnplacedAfter(travel_m))
        waypoints.push_back({run, travel_m, runs[run].path.poseAfter(travel_m)});
    }
  }
  return {std::move(waypoints), radius_m};
}

WaypointIndex WaypointIndex::ofPaths(const std::vector<Outing>& runs, double step_m, double radius_m) {
  std::vector<Waypoint> waypoints;
  for (size_t run = 0; run < runs.size(); ++run) {
    const RangeLog& log = runs[run].path.log();
    for (size_t step = 0; !log.empty() && static_cast<double>(step) * step_m < log.lengthM() + step_m; ++step) {
      const double travel_m =
          std::min(log.travelM().front() + static_cast<double>(step) * step_m, log.travelM().back());
      if (!runs[run].path.isUnplacedAfter(travel_m))
        waypoints.push_back({run, travel_m, runs[run].path.poseAfter(travel_m)});
    }
  }
  return {std::move(waypoints), radius_m};
}

WaypointIndex::Square WaypointIndex::squareOf(Point place) const {
  return {std::llround(place.x_m / radius_m_), std::llround(place.y_m / radius_m_)};
}

std::vector<size_t> WaypointIndex::near(Point place) const {
  const auto [x, y] = squareOf(place);
  std::vector<size_t> found;
  for (int64_t column = x - 1; column <= x + 1; ++column) {
    for (auto square = squares_.lower_bound({column, y - 1}); square != squares_.upper_bound({column, y + 1});
         ++square) {
      const auto before = std::ssize(found);
      std::ranges::copy_if(square->second, std::back_inserter(found),
                           [&](size_t i) { return length(waypoints_[i].pose.position - place) <= radius_m_; });
      std::inplace_merge(found.begin(), found.begin() + before, found.end());
    }
  }
  return found;
}

std::vector<std::span<const size_t>> passesIn(const std::vector<size_t>& indices, const WaypointIndex& paths) {
  // A path that wavers at the edge of a place leaves it for a step or two, and is still one pass.
  constexpr size_t kLongestGap = 4;
  std::vector<std::span<const size_t>> passes;
  for (size_t first = 0, end = 1; first < indices.size(); ++end) {
    if (end < indices.size() && indices[end] - indices[end - 1] <= kLongestGap &&
        paths.all()[indices[end]].run == paths.all()[indices[first]].run)
      continue;
    passes.push_back(std::span(indices).subspan(first, end - first));
    first = end;
  }
  return passes;
}

}  // namespace cairn::plan
