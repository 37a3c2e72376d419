#include "core/plan/occupancy.h"

#include <opencv2/imgproc.hpp>

namespace cairn::plan {
namespace {

constexpr double kMostCells = 100e6;
// An echo outweighs this many beams that pass through its cell, since beams graze walls all the time.
constexpr float kEchoWeight = 4;

struct Scan {
  size_t record;
  Pose pose;
};

/// A robot that stands still would otherwise outvote all that it saw while it moved.
std::vector<Scan> movingScans(const PlacedPath& path, double cell_m) {
  std::vector<Scan> scans;
  for (size_t record = 0; record < path.log().size(); ++record) {
    const Pose pose = path.pose(record);
    const bool moved = scans.empty() || length(pose.position - scans.back().pose.position) >= cell_m / 2 ||
                       std::abs(wrapped(pose.heading_rad - scans.back().pose.heading_rad)) >= radians(3);
    if (moved) scans.push_back({record, pose});
  }
  return scans;
}

template <class Visit>
void forEachBeam(const RangeLog& log, const Scan& scan, double reach_m, const Visit& visit) {
  const auto ranges_m = log.rangesM(scan.record);
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    if (!(ranges_m[i] < reach_m)) continue;
    const Pose sensor = scan.pose.toOuter(log.rig().sensors[i].mount);
    visit(sensor.position, sensor.toOuter(Point{ranges_m[i], 0}));
  }
}

Frame frameAround(const RangeLog& log, const std::vector<Scan>& scans, const Settings& settings, double reach_m) {
  Point low = scans.front().pose.position;
  Point high = low;
  const auto include = [&](Point place) {
    low = {std::min(low.x_m, place.x_m), std::min(low.y_m, place.y_m)};
    high = {std::max(high.x_m, place.x_m), std::max(high.y_m, place.y_m)};
  };
  for (const Scan& scan : scans) {
    include(scan.pose.position);
    forEachBeam(log, scan, reach_m, [&](Point, Point echo) { include(echo); });
  }
  constexpr double kMarginCells = 10;
  const Point corner{std::floor(low.x_m / settings.cell_m) - kMarginCells,
                     std::floor(low.y_m / settings.cell_m) - kMarginCells};
  const Point size = (1 / settings.cell_m) * high - corner + Point{kMarginCells, kMarginCells};
  if (size.x_m * size.y_m > kMostCells) {
    throw Error(
        "{:.0f} m x {:.0f} m in cells of {} m is more than the limit of {:.0f} million cells; choose larger ones",
        high.x_m - low.x_m, high.y_m - low.y_m, settings.cell_m, kMostCells / 1e6);
  }
  return {static_cast<int>(size.x_m), static_cast<int>(size.y_m), settings.cell_m, {settings.cell_m * corner}};
}

}  // namespace

Result<Grid> drawGrid(const PlacedPath& path, const Settings& settings, const Progress& progress) {
  return guarded([&] {
    const RangeLog& log = path.log();
    if (log.empty()) throw Error("there are no records to draw a plan from");
    const double reach_m = std::min(settings.grid_reach_m, log.rig().reach_m);
    const std::vector<Scan> scans = movingScans(path, settings.cell_m);
    const Frame frame = frameAround(log, scans, settings, reach_m);
    const auto cell_of = [&](Point place) {
      return cv::Point(static_cast<int>(frame.toPixel(place).x), static_cast<int>(frame.toPixel(place).y));
    };
    cv::Mat1f evidence(frame.height_px, frame.width_px, 0.0F);
    for (const Scan& scan : scans) {
      progress.report(static_cast<double>(scan.record) / static_cast<double>(log.size()));
      forEachBeam(log, scan, reach_m, [&](Point sensor, Point echo) {
        cv::LineIterator cell(evidence, cell_of(sensor), cell_of(echo));
        for (int i = 1; i < cell.count; ++i, ++cell) *reinterpret_cast<float*>(*cell) -= 1;
        // The fraction keeps a cell that was seen from summing to zero, which means unseen.
        evidence(cell_of(echo)) += kEchoWeight + 1e-3F;
      });
    }
    Grid grid{cv::Mat(evidence.size(), CV_8U, cv::Scalar(kUnknown)), frame};
    grid.cells.setTo(+kFree, evidence < 0).setTo(+kOccupied, evidence > 0);
    return grid;
  });
}

}  // namespace cairn::plan
