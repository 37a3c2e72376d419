#include "core/navigate/repeat/detour.h"

#include <opencv2/imgproc.hpp>

namespace cairn::route {
namespace {

// In half widths of the robot.
constexpr double kCellShare = 0.2;
constexpr double kWidestDetourShare = 7;
constexpr double kTaughtNearbyShare = 30;
// The robot itself drove here, so its own track is free, with the room that it needs to turn.
constexpr double kTrackShare = 1.1;

plan::Grid taughtFloor(const Chain& chain, double route_m, const navigate::Polyline& way, const Situation& situation) {
  const double half_m = situation.body.half_width_m;
  const double cell_m = kCellShare * half_m;
  const double reach_m = navigate::lengthOf(way) + kWidestDetourShare * half_m;
  const int side_px = cvCeil(2 * reach_m / cell_m);
  plan::Grid grid{cv::Mat(side_px, side_px, CV_8U, cv::Scalar(plan::kUnknown)),
                  {side_px, side_px, cell_m, {way.front() - Point{reach_m, reach_m}}}};
  const auto cell_of = [&](Point place) {
    const plan::Pixel pixel = grid.frame.toPixel(place);
    return cv::Point(cvFloor(pixel.x), cvFloor(pixel.y));
  };
  const Rig& rig = chain.route().rig;
  const double half_beam_rad = rig.isLaser() ? 0 : rig.beam_rad / 2;
  const double track_m = kTrackShare * navigate::Margins::of(situation.body, situation.log.rig()).stand_m;
  cv::Mat1b near_path(grid.cells.size(), 0);
  cv::Mat1b walls(grid.cells.size(), 0);
  const size_t last = chain.nodeAt(route_m + kTaughtNearbyShare * half_m);
  for (size_t node = chain.nodeAt(route_m - kTaughtNearbyShare * half_m); node <= last; ++node) {
    const cv::Point here = cell_of(chain.pose(node).position);
    const cv::Point next = cell_of(chain.pose(std::min(node + 1, last)).position);
    cv::line(near_path, here, next, 255, cvRound(2 * kWidestDetourShare / kCellShare));
    cv::line(grid.cells, here, next, plan::kFree, cvCeil(2 * track_m / cell_m));
    const std::vector<float>& ranges_m = chain.route().nodes[node].ranges_m;
    for (size_t i = 0; i < ranges_m.size(); ++i) {
      if (std::isnan(ranges_m[i])) continue;
      const Pose sensor = chain.pose(node).toOuter(rig.sensors[i].mount);
      const auto end = [&](double aside_rad) { return cell_of(sensor.toOuter(ranges_m[i] * unitVector(aside_rad))); };
      cv::fillConvexPoly(grid.cells, std::vector{cell_of(sensor.position), end(-half_beam_rad), end(half_beam_rad)},
                         plan::kFree);
      if (half_beam_rad == 0) cv::line(walls, end(0), end(0), 255);
    }
  }
  grid.cells.setTo(plan::kUnknown, near_path == 0);
  // Whoever walked by during teaching left echoes on floor that other beams crossed. Only the rim of the floor is wall.
  cv::Mat1b inner;
  cv::erode(grid.cells == plan::kFree, inner, {}, {-1, -1}, 2);
  grid.cells.setTo(plan::kOccupied, walls & ~inner);
  return grid;
}

}  // namespace

Detour::Detour(const Chain& chain, double route_m, const navigate::Polyline& way, const Situation& situation)
    : floor_(std::make_shared<const navigate::Floor>(taughtFloor(chain, route_m, way, situation),
                                                     std::vector<navigate::Zone>(), situation.body,
                                                     situation.log.rig())),
      obstacles_(floor_),
      trip_(floor_, obstacles_, {way.back(), "the next part of the route"}, way) {}

Steering Detour::steer(const Situation& situation, const Pose& origin) {
  obstacles_.observe(situation.log, origin);
  return trip_.steer(situation, origin.toOuter(situation.odometry));
}

}  // namespace cairn::route
