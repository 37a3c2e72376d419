#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "core/formats/picture.h"
#include "core/locate/plan_fit.h"
#include "core/plan/simulated_plan.h"
#include "core/route/rover.h"
#include "tests/bench/bench.h"
#include "tests/bench/one_thread.h"

namespace cairn::locate {
namespace {

/// A laser of 181 beams over 100 m of a simulated wing, and the wing's plan at 4 cm a pixel.
struct WingDrive {
  WingDrive() {
    const sim::Site site = sim::Site::wing(100, 1);
    route::Rover rover(site, {.laser = true}, site.poseAt(0), 1);
    rover.driveByHand(0, 100);
    truths = rover.truths();
    const RangeLog& wide = rover.drive().log;
    constexpr size_t kBeams = 181;
    const size_t first = (wide.rig().sensors.size() - kBeams) / 2;
    Rig rig = wide.rig();
    rig.sensors = {rig.sensors.begin() + static_cast<ptrdiff_t>(first),
                   rig.sensors.end() - static_cast<ptrdiff_t>(first)};
    log = RangeLog(rig);
    for (size_t record = 0; record < wide.size(); ++record)
      log.append(wide.rangesM(record).subspan(first, kBeams), wide.pose(record));

    grid = plan::gridOf(site.world);
    const cv::Size half(grid.cells.cols / 2, grid.cells.rows / 2);
    cv::resize(grid.cells(cv::Rect(0, grid.cells.rows % 2, 2 * half.width, 2 * half.height)), grid.cells, half, 0, 0,
               cv::INTER_AREA);
    cv::threshold(grid.cells, grid.cells, 100, plan::kFree, cv::THRESH_BINARY);
    grid.frame = {half.width, half.height, 2 * grid.frame.m_per_px, grid.frame.origin};
  }

  [[nodiscard]] std::vector<Estimate> followed() const { return followOnPlan(log, PlanMap::of(grid)); }

  /// From the nearest true pose, as the peer's is.
  [[nodiscard]] double meanErrorM() const {
    const std::vector<Estimate> estimates = followed();
    double sum_m = 0;
    double count = 0;
    for (size_t record = 0; record < estimates.size(); ++record) {
      if (!estimates[record].isLocated()) continue;
      const auto miss_m = [&](const Pose& truth) { return length(estimates[record].pose.position - truth.position); };
      sum_m += miss_m(std::ranges::min(truths, {}, miss_m));
      ++count;
    }
    return sum_m / count;
  }

  RangeLog log;
  std::vector<Pose> truths;
  plan::Grid grid;
};

/// From an unknown start, with the time to prepare the plan counted in.
void followWing(benchmark::State& state) {
  const bench::OneThread one_thread;
  const WingDrive drive;
  while (state.KeepRunning()) benchmark::DoNotOptimize(drive.followed());
  state.counters["error_m"] = drive.meanErrorM();
  state.counters["located"] = locatedShare(drive.log, drive.followed());
}

void followWingWithMrpt(benchmark::State& state) {
  const WingDrive drive;
  std::string carmen = "PARAM laser_front_laser_resolution 1\nPARAM robot_front_laser_max 12\n";
  std::string truth;
  for (size_t record = 0; record < drive.log.size(); ++record) {
    const auto text_of = [](const Pose& pose) {
      return fmt::format("{:.4f} {:.4f} {:.5f}", pose.position.x_m, pose.position.y_m, pose.heading_rad);
    };
    carmen += fmt::format("FLASER {}", drive.log.rig().sensors.size());
    for (const float range_m : drive.log.rangesM(record))
      carmen += fmt::format(" {:.3f}", std::isnan(range_m) ? 81 : range_m);
    carmen +=
        fmt::format(" {0} {0} {1} robot {1}\n", text_of(drive.log.pose(record)), 1 + static_cast<double>(record) / 10);
    truth += text_of(drive.truths[record]) + "\n";
  }
  const Path folder = bench::scratchFolder() / "mrpt";
  orThrow(makeFolder(folder));
  orThrow(writeFile(folder / "run.log", carmen));
  orThrow(writeFile(folder / "truth.txt", truth));
  orThrow(savePicture(drive.grid.cells, folder / "plan.png"));
  const plan::Frame& frame = drive.grid.frame;
  const Point centre = frame.toWorld({frame.width_px / 2.0, frame.height_px / 2.0});
  bench::timeScript(state, "locate/pf_localization.py",
                    {folder.string(), fmt::format("{}", frame.m_per_px), fmt::format("{}", centre.x_m),
                     fmt::format("{}", centre.y_m), fmt::format("{}", drive.meanErrorM())});
}

const bench::Case kPlanFollow("plan.follow", followWing, "MRPT pf-localization", followWingWithMrpt);

}  // namespace
}  // namespace cairn::locate
