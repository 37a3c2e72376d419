#include "core/plan/way_graph.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace cairn::plan {
namespace {

constexpr double kWayNodeM = 0.8;
constexpr double kStopWithinM = 3;

bool isClearBetween(const Grid& grid, Point from, Point to) {
  const auto cell_of = [&](Point place) {
    const Pixel at = grid.frame.toPixel(place);
    return cv::Point(cvFloor(std::clamp(at.x, -1e8, 1e8)), cvFloor(std::clamp(at.y, -1e8, 1e8)));
  };
  cv::LineIterator cell(grid.cells, cell_of(from), cell_of(to), 4);
  for (int i = 0; i < cell.count; ++i, ++cell) {
    if (**cell == kOccupied) return false;
  }
  return cell.count > 0;
}

std::optional<size_t> nearestInSight(const WayGraph& graph, const Grid& grid, Point place, double within_m) {
  std::optional<size_t> best;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    const double apart_m = length(graph.nodes[i].place - place);
    if (apart_m >= within_m || !isClearBetween(grid, graph.nodes[i].place, place)) continue;
    within_m = apart_m;
    best = i;
  }
  return best;
}

/// Passes that run side by side share their nodes.
void addWay(WayGraph& graph, const Grid& grid, const std::vector<Pose>& poses) {
  std::optional<size_t> last;
  Point before;
  const auto step_to = [&](size_t node) {
    if (last && *last != node && isClearBetween(grid, graph.nodes[*last].place, graph.nodes[node].place))
      graph.edges.insert(std::minmax(*last, node));
    last = node;
  };
  const auto add_node = [&](Point place) {
    graph.nodes.push_back({place});
    step_to(graph.nodes.size() - 1);
  };
  for (const Pose& pose : poses) {
    const Point place = pose.position;
    if (length(place - before) > 2 * kWayNodeM) last.reset();
    if (!isClearBetween(grid, place, place)) continue;
    const auto known = nearestInSight(graph, grid, place, kWayNodeM);
    // Round a corner, the way needs a node of its own.
    const Point next = known ? graph.nodes[*known].place : place;
    if (last && !isClearBetween(grid, graph.nodes[*last].place, next)) add_node(before);
    if (known && (!last || isClearBetween(grid, graph.nodes[*last].place, next))) {
      step_to(*known);
    } else {
      add_node(place);
    }
    before = place;
  }
}

}  // namespace

WayGraph WayGraph::of(const Grid& grid, const std::vector<Mark>& marks, const std::vector<PlacedPath>& paths) {
  WayGraph graph;
  std::vector<Pose> driven;
  for (const PlacedPath& path : paths) {
    std::vector<Pose> poses;
    for (size_t record = 0; record < path.log().size(); ++record) {
      const Pose pose = path.pose(record);
      if (poses.empty() || length(pose.position - poses.back().position) > kWayNodeM / 6) poses.push_back(pose);
    }
    addWay(graph, grid, poses);
    driven.insert(driven.end(), poses.begin(), poses.end());
  }
  for (const Mark& mark : marks) {
    if (!mark.name.empty() && mark.kind != Mark::Kind::kRejected)
      graph.stops.push_back({mark.name, {grid.frame.toWorld(mark.at)}});
  }
  for (size_t i = 0; i < graph.stops.size(); ++i) {
    Pose& pose = graph.stops[i].pose;
    const auto apart_m = [&](const Pose& other) { return length(other.position - pose.position); };
    const auto nearest = std::ranges::min_element(driven, {}, apart_m);
    const bool was_passed = nearest != driven.end() && apart_m(*nearest) < kStopWithinM;
    pose.heading_rad = was_passed
                           ? nearest->heading_rad
                           : directionOf(graph.stops[(i + 1) % graph.stops.size()].pose.position - pose.position);
    if (const auto node = nearestInSight(graph, grid, pose.position, kStopWithinM)) {
      graph.edges.emplace(*node, graph.nodes.size());
      graph.nodes.push_back({pose.position, graph.stops[i].name});
    }
  }
  return graph;
}

}  // namespace cairn::plan
