#include "core/plan/occupancy.h"

#include <opencv2/imgproc.hpp>

#include "core/matching/echo_placer.h"
#include "core/matching/occupancy_counter.h"

namespace cairn::plan {
namespace {

// A cell is a wall if at least this share of the beams that reach it end there. Beams graze walls all the time.
constexpr double kLeastEchoShare = 0.25;
// The last stretch of a beam is not taken as free, since readings are noisy.
constexpr double kUnsureM = 0.07;
constexpr double kNarrowestFloorM = 0.2;
constexpr double kSmallestThingM = 0.12;

/// Calls `visit(record, ray)` in the plan's frame. A robot that stands still would outvote all that it saw while it
/// moved, so those records are left out.
template <class Visit>
void forEachBeam(const PosedRun& run, const Settings& settings, const Progress& progress, const Visit& visit) {
  const matching::EchoPlacer placer(run.log.rig(), run.beam_rad);
  const double step_m = (run.log.rig().isLaser() ? 2 : 0.5) * settings.cell_m;
  const double step_rad = radians(run.log.rig().isLaser() ? 6 : 1);
  const Pose* last = nullptr;
  for (size_t record = 0; record < run.poses.size(); ++record) {
    const Pose& pose = run.poses[record];
    if (last && length(pose.position - last->position) < step_m &&
        std::abs(wrapped(pose.heading_rad - last->heading_rad)) < step_rad)
      continue;
    last = &pose;
    progress.report(static_cast<double>(record) / static_cast<double>(run.poses.size()));
    const matching::Transform frame(pose);
    for (const matching::Ray& ray : placer.echoes(run.log.rangesM(record), settings.grid_reach_m))
      visit(frame.toOuter(ray));
  }
}

cv::Mat squareOf(double side_m, double cell_m) {
  const int side = 2 * cvRound((side_m / cell_m - 1) / 2) + 1;
  return cv::Mat::ones(std::max(side, 1), std::max(side, 1), CV_8U);
}

/// Where echoes are many against the beams that pass, less the fringe that noise adds on both sides of a wall.
cv::Mat1b wallsIn(const matching::OccupancyCounter& counter) {
  const cv::Mat1w& echoes = counter.echoes();
  cv::Mat1b walls = cv::Mat1b::zeros(echoes.size());
  for (int row = 1; row + 1 < echoes.rows; ++row) {
    for (int column = 1; column + 1 < echoes.cols; ++column) {
      const int own = echoes(row, column);
      if (own == 0 || own < kLeastEchoShare * (own + counter.passes()(row, column))) continue;
      // Across a wall the counts fall away from a ridge; along it they do not.
      const auto is_fringe = [&](int down, int right) {
        const auto line_at = [&](int side) {
          const int r = row + side * down;
          const int c = column + side * right;
          return echoes(r - right, c - down) + echoes(r, c) + echoes(r + right, c + down);
        };
        return std::max(line_at(-1), line_at(1)) > 3 * line_at(0);
      };
      if (!is_fringe(1, 0) && !is_fringe(0, 1)) walls(row, column) = 255;
    }
  }
  return walls;
}

/// Takes out specks that only a beam or two came back from: passers-by and stray echoes.
void removeSpecks(cv::Mat1b& walls, const cv::Mat1w& echoes, double cell_m) {
  cv::Mat1f around;
  const int side = std::max(squareOf(2 * kSmallestThingM, cell_m).rows, 3);
  cv::Mat1w counted = cv::Mat1w::zeros(echoes.size());
  echoes.copyTo(counted, walls);
  cv::boxFilter(counted, around, CV_32F, {side, side}, {-1, -1}, false);
  walls.setTo(0, around < 3);
}

}  // namespace

cv::Mat resampled(const cv::Mat& picture, cv::Size size, const std::function<Pixel(Pixel)>& from, bool is_map) {
  // OpenCV counts from the middle of a pixel.
  const Pixel first = from({0.5, 0.5});
  const Pixel right = from({1.5, 0.5});
  const Pixel down = from({0.5, 1.5});
  const cv::Matx23d move(right.x - first.x, down.x - first.x, first.x - 0.5, right.y - first.y, down.y - first.y,
                         first.y - 0.5);
  const auto warped = [&](const cv::Mat& source, int interpolation, double around) {
    cv::Mat result;
    cv::warpAffine(source, result, move, size, interpolation | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT,
                   cv::Scalar::all(around));
    return result;
  };
  if (!is_map) return warped(picture, cv::INTER_LINEAR, 255);
  cv::Mat cells = warped(picture, cv::INTER_NEAREST, +kUnknown);
  return cells.setTo(+kOccupied, warped(picture == +kOccupied, cv::INTER_LINEAR, 0) > 90);
}

PosedRun PosedRun::along(const PlacedPath& path) {
  PosedRun run{path.log()};
  for (size_t record = 0; record < run.log.size(); ++record) run.poses.push_back(path.pose(record));
  return run;
}

Result<Grid> drawGrid(const std::vector<PosedRun>& runs, const Settings& settings, const Progress& progress) {
  return guarded([&] {
    if (std::ranges::all_of(runs, [](const PosedRun& run) { return run.poses.empty(); }))
      throw Error("there are no records to draw a plan from");
    matching::Bounds bounds;
    for (const PosedRun& run : runs) {
      for (const Pose& pose : run.poses) bounds.include(pose.position);
      forEachBeam(run, settings, {}, [&](const matching::Ray& ray) { bounds.include(ray.end()); });
    }
    constexpr int kMarginCells = 10;
    matching::OccupancyCounter counter(bounds, settings.cell_m, kMarginCells);
    for (size_t i = 0; i < runs.size(); ++i) {
      forEachBeam(runs[i], settings, progress.step(i, runs.size()), [&](const matching::Ray& ray) {
        counter.addPass(ray.origin, ray.at(std::max(ray.range_m - kUnsureM, 0.0)));
        counter.addEcho(ray.end());
      });
    }
    cv::Mat1b walls = wallsIn(counter);
    removeSpecks(walls, counter.echoes(), settings.cell_m);

    // Gaps between neighbouring beams are floor; a lone beam through a window or a door ajar is not.
    cv::Mat1b floor = (counter.passes() > 0) | walls;
    const bool has_laser = std::ranges::any_of(runs, [](const PosedRun& run) { return run.log.rig().isLaser(); });
    cv::morphologyEx(floor, floor, cv::MORPH_CLOSE, squareOf(has_laser ? 0.15 : 0.25, settings.cell_m));
    cv::morphologyEx(floor, floor, cv::MORPH_OPEN, squareOf(kNarrowestFloorM + 0.05, settings.cell_m));
    for (const PosedRun& run : runs) {
      // Whatever the robot drove through is no wall.
      for (const Pose& pose : run.poses) {
        const int radius = cvRound(0.1 / settings.cell_m);
        cv::circle(walls, counter.cellOf(pose.position), radius, 0, cv::FILLED);
        cv::circle(floor, counter.cellOf(pose.position), radius, 255, cv::FILLED);
      }
    }
    cv::Mat1b near_floor;
    cv::dilate(floor, near_floor, squareOf(0.45, settings.cell_m));
    cv::Mat1b cells(walls.size(), kUnknown);
    cells.setTo(+kFree, floor).setTo(+kOccupied, walls & near_floor);

    const cv::Rect seen = (cv::boundingRect(cells != +kUnknown) - cv::Point(kMarginCells, kMarginCells) +
                           cv::Size(2 * kMarginCells, 2 * kMarginCells)) &
                          cv::Rect({}, cells.size());
    const Point corner = counter.corner() + settings.cell_m * Point{1.0 * seen.x, 1.0 * seen.y};
    Grid grid{{}, {seen.width, seen.height, settings.cell_m, {corner}}};
    cv::flip(cells(seen), grid.cells, 0);
    return grid;
  });
}

Result<Grid> drawGrid(const PlacedPath& path, const Settings& settings, const Progress& progress) {
  return drawGrid(std::vector{PosedRun::along(path)}, settings, progress);
}

}  // namespace cairn::plan
