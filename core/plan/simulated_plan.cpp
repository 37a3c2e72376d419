#include "core/plan/simulated_plan.h"

#include <opencv2/imgproc.hpp>

namespace cairn::plan {

Grid gridOf(const sim::World& world) {
  constexpr double kCellM = 0.02;
  constexpr int kMarginPx = 50;
  std::vector<cv::Point> ends;
  for (const auto& [from, to] : world.walls) {
    for (const Point end : {from, to}) ends.emplace_back(cvRound(end.x_m / kCellM), cvRound(-end.y_m / kCellM));
  }
  const cv::Rect box =
      cv::boundingRect(ends) - cv::Point(kMarginPx, kMarginPx) + cv::Size(2 * kMarginPx, 2 * kMarginPx);
  Grid grid{cv::Mat(box.size(), CV_8U, cv::Scalar(kFree)),
            {box.width, box.height, kCellM, {{box.x * kCellM, -box.br().y * kCellM}}}};
  for (size_t i = 0; i < ends.size(); i += 2)
    cv::line(grid.cells, ends[i] - box.tl(), ends[i + 1] - box.tl(), cv::Scalar(kOccupied), 3);
  return grid;
}

Anchors trueAnchors(const Column<Pose>& truth, const Frame& frame) {
  constexpr size_t kStretches = 5;
  Anchors anchors{Start{{0, frame.toPixel(truth[0].position)}, truth[0].heading_rad}};
  for (size_t i = 1; i <= kStretches; ++i) {
    const size_t record = i * (truth.size() - 1) / kStretches;
    anchors.setPin({record, frame.toPixel(truth[record].position)});
  }
  return anchors;
}

}  // namespace cairn::plan
