#include "core/navigate/floor.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/locate/plan_map.h"

namespace cairn::navigate {
namespace {

constexpr uint8_t kInZone = 100;
// Holes this small in the known floor are gaps between the beams that drew the plan.
constexpr double kPinholeM2 = 0.02;
constexpr double kMostNodes = 30e6;

// In half widths of the robot. The guard keeps 0.15 at the sides; the rest is for errors of place and steering.
constexpr double kLaserSideGap = 0.3;
constexpr double kSonarSideGap = 0.55;
constexpr double kFrontGap = 0.6;
constexpr double kComfortGap = 1.8;
constexpr double kLatticeStep = 0.42;

/// Rows run up the plan, and a ring of unknown cells closes it.
cv::Mat1b cellsOf(const plan::Grid& grid, const std::vector<Zone>& zones) {
  cv::Mat1b cells = grid.cells.clone();
  cells.setTo(plan::kFree, cells == plan::kOccupied);
  cells.setTo(plan::kOccupied, locate::wallsOf(grid));
  cv::Mat1i labels;
  cv::Mat1i stats;
  cv::Mat middles;
  cv::connectedComponentsWithStats(cells == plan::kUnknown, labels, stats, middles, 8);
  const double pinhole_px = kPinholeM2 / (grid.frame.m_per_px * grid.frame.m_per_px);
  for (int y = 0; y < cells.rows; ++y) {
    for (int x = 0; x < cells.cols; ++x) {
      if (labels(y, x) > 0 && stats(labels(y, x), cv::CC_STAT_AREA) <= pinhole_px) cells(y, x) = plan::kFree;
    }
  }
  cv::Mat1b zoned(cells.size(), 0);
  for (const Zone& zone : zones) {
    std::vector<cv::Point> corners;
    for (const Point corner : zone) {
      const plan::Pixel pixel = grid.frame.toPixel(corner);
      corners.emplace_back(cvFloor(std::clamp(pixel.x, -1e6, 1e6)), cvFloor(std::clamp(pixel.y, -1e6, 1e6)));
    }
    if (!corners.empty()) cv::fillPoly(zoned, std::vector<std::vector<cv::Point>>{corners}, 255);
  }
  cells.setTo(kInZone, zoned & (cells != plan::kOccupied));
  cv::flip(cells, cells, 0);
  cv::copyMakeBorder(cells, cells, 1, 1, 1, 1, cv::BORDER_CONSTANT, plan::kUnknown);
  return cells;
}

}  // namespace

std::vector<Zone> zonesOf(const std::vector<std::vector<plan::Pixel>>& zones, const plan::Frame& frame) {
  std::vector<Zone> placed;
  for (const std::vector<plan::Pixel>& corners : zones) {
    Zone& zone = placed.emplace_back();
    for (const plan::Pixel corner : corners) zone.push_back(frame.toWorld(corner));
  }
  return placed;
}

Margins Margins::of(const Body& body, const Rig& rig) {
  const double half_m = body.half_width_m;
  const double side_m = (rig.isLaser() ? kLaserSideGap : kSonarSideGap) * half_m;
  const double turn_m =
      body.corner_m + std::hypot(std::max(body.front_m, body.back_m) - body.corner_m, half_m - body.corner_m);
  const double stand_m = std::max(turn_m + side_m, body.front_m + kFrontGap * half_m);
  return {half_m + side_m, stand_m, std::max(half_m + side_m + kComfortGap * half_m, stand_m + side_m)};
}

cv::Point Floor::Lattice::nodeAt(Point place) const {
  const Point node = (1 / step_m) * origin.toInner(place);
  return {cvRound(std::clamp(node.x_m, 0.0, clearances.cols - 1.0)),
          cvRound(std::clamp(node.y_m, 0.0, clearances.rows - 1.0))};
}

Floor::Floor(const plan::Grid& grid, const std::vector<Zone>& zones, const Body& body, const Rig& rig)
    : sheet_(grid.frame.origin),
      body_(body),
      margins_(Margins::of(body, rig)),
      has_zones_(!zones.empty()),
      cells_(cellsOf(grid, zones)) {
  const double cell_m = grid.frame.m_per_px;
  const double step_m = kLatticeStep * body.half_width_m;
  const Point nodes = cell_m / step_m * Point{1.0 * grid.cells.cols, 1.0 * grid.cells.rows} + Point{2, 2};
  if (cell_m > margins_.pass_m) throw Error("the plan's cells are larger than the robot");
  if (nodes.x_m * nodes.y_m > kMostNodes) throw Error("the plan is too large for so small a robot");
  const Point corner{-cell_m, -cell_m};
  const double reach_m = 1.25 * margins_.comfort_m;
  walls_ = matching::DistanceField(cells_ == plan::kOccupied, corner, cell_m, reach_m);
  obstacles_ = matching::DistanceField(cells_ != plan::kFree, corner, cell_m, reach_m);

  lattice_ = {cv::Mat1b(cvFloor(nodes.y_m), cvFloor(nodes.x_m), uint8_t{0}), grid.frame.origin, step_m};
  for (int y = 1; y + 1 < lattice_.clearances.rows; ++y) {
    for (int x = 1; x + 1 < lattice_.clearances.cols; ++x) {
      // The middle of a narrow door may lie between two nodes, so each stands for the best place a little uphill.
      const Point place = step_m * Point{1.0 * x, 1.0 * y};
      const auto [clearance_m, uphill] = obstacles_.sample(place);
      if (clearance_m < body.half_width_m / 4) continue;
      const double best_m = std::max(clearance_m, obstacles_.sample(place + step_m / 3 * uphill).distance_m);
      lattice_.clearances(y, x) = cv::saturate_cast<uint8_t>(255 * best_m / margins_.comfort_m);
    }
  }
}

double Floor::clearanceM(Point place) const {
  const Point inner = sheet_.toInner(place);
  const int cell = obstacles_.lattice().indexOf(inner);
  return cell < 0 || cells_.data[cell] != plan::kFree ? 0 : obstacles_.sample(inner).distance_m;
}

double Floor::wallDistanceM(Point place) const { return walls_.sample(sheet_.toInner(place)).distance_m; }

bool Floor::isWall(Point place) const {
  const int cell = walls_.lattice().indexOf(sheet_.toInner(place));
  return cell >= 0 && cells_.data[cell] == plan::kOccupied;
}

std::string_view Floor::obstacleAt(Point place) const {
  const int cell = obstacles_.lattice().indexOf(sheet_.toInner(place));
  if (cell < 0) return "off the plan";
  if (cells_.data[cell] == plan::kOccupied) return "in a wall";
  if (cells_.data[cell] == kInZone) return "in a keep-out zone";
  return cells_.data[cell] == plan::kFree ? "" : "on unknown floor";
}

}  // namespace cairn::navigate
