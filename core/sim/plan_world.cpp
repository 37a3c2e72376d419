#include "core/sim/plan_world.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/locate/plan_map.h"
#include "core/plan/simulated_plan.h"

namespace cairn::sim {
namespace {

// Enough to make one straight wall of a staircase of cells, which a sonar would hear as many.
constexpr double kStraighteningPx = 0.9;
constexpr double kPostHalfWidthPx = 0.3;
// About half the width of a robot: floor that is nearer to a wall joins no two rooms.
constexpr double kStartClearanceM = 0.3;

Point middleOf(const plan::Frame& frame, cv::Point2d cell) { return frame.toWorld({cell.x + 0.5, cell.y + 0.5}); }

/// The white margin round a drawing is free too, so floor that reaches the picture's edge comes last.
Point roomiestPlace(const plan::Grid& grid) {
  cv::Mat free;
  cv::copyMakeBorder(grid.cells == plan::kFree, free, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  cv::Mat room_px;
  cv::distanceTransform(free, room_px, cv::DIST_L2, 3);
  double most_px = 0;
  cv::minMaxLoc(room_px, nullptr, &most_px);
  if (most_px == 0) throw Error("the plan has no free floor to drive on");
  const double least_px = std::min(kStartClearanceM / grid.frame.m_per_px, most_px / 2);
  cv::Mat labels;
  cv::Mat1i stats;
  cv::Mat middles;
  const int count = cv::connectedComponentsWithStats(room_px > least_px, labels, stats, middles, 4);
  const auto rank = [&](int label) {
    const int slack_px = cvCeil(least_px) + 2;
    const bool is_margin = stats(label, cv::CC_STAT_WIDTH) + 2 * slack_px >= free.cols &&
                           stats(label, cv::CC_STAT_HEIGHT) + 2 * slack_px >= free.rows;
    return stats(label, cv::CC_STAT_AREA) * (is_margin ? 0.01 : 1);
  };
  int best = 1;
  for (int label = 2; label < count; ++label) best = rank(label) > rank(best) ? label : best;
  cv::Point cell;
  cv::minMaxLoc(room_px, nullptr, nullptr, nullptr, &cell, labels == best);
  return middleOf(grid.frame, cell - cv::Point(1, 1));
}

}  // namespace

World worldOf(const plan::Grid& grid, std::string title) {
  World world{.title = std::move(title), .start = {roomiestPlace(grid), grid.frame.origin.heading_rad}};
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(locate::wallsOf(grid), outlines, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  for (const std::vector<cv::Point>& outline : outlines) {
    std::vector<cv::Point> cells;
    cv::approxPolyDP(outline, cells, kStraighteningPx, true);
    std::vector<cv::Point2d> corners(cells.begin(), cells.end());
    if (corners.size() == 1) {
      const cv::Point2d post = corners.front();
      const cv::Point2d right(kPostHalfWidthPx, 0);
      const cv::Point2d down(0, kPostHalfWidthPx);
      corners = {post + right, post + down, post - right, post - down};
    }
    for (size_t i = 0; i < corners.size(); ++i) {
      const Wall wall{middleOf(grid.frame, corners[i]), middleOf(grid.frame, corners[(i + 1) % corners.size()])};
      if (wall.from != wall.to) world.walls.push_back(wall);
    }
  }
  return world;
}

plan::Grid planOf(const World& world) {
  plan::Grid grid = plan::gridOf(world);
  const plan::Pixel start = grid.frame.toPixel(world.start.position);
  const cv::Point cell(cvFloor(start.x), cvFloor(start.y));
  if (!cv::Rect({}, grid.cells.size()).contains(cell)) return grid;
  grid.cells.setTo(plan::kUnknown, grid.cells == plan::kFree);
  cv::floodFill(grid.cells, cell, plan::kFree);
  return grid;
}

std::vector<plan::Mark> marksOf(const World& world, const plan::Frame& frame) {
  std::vector<plan::Mark> marks;
  for (const NamedPlace& place : world.places)
    plan::addMark(marks, {.at = frame.toPixel(place.position), .name = place.name});
  return marks;
}

}  // namespace cairn::sim
