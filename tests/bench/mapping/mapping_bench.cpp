#include <tbb/global_control.h>

#include <QProcess>

#include "core/formats/log/log_file.h"
#include "core/formats/plan/plan_file.h"
#include "core/mapping/drawing.h"
#include "core/mapping/mapper.h"
#include "tests/bench/bench.h"
#include "tests/core/mapping/test_building.h"

namespace cairn::bench {
namespace {

/// Three laps, 480 m, with a laser of 181 beams, as a CARMEN log.
Path simulatedLaps(double ticks_per_s) {
  std::vector<Point> corners = {{0, 0}};
  for (int lap = 0; lap < 3; ++lap) corners.insert(corners.end(), {{50, 0}, {50, 30}, {0, 30}, {0, 0}});
  const RangeLog log =
      mapping::logAlong(mapping::ringCorridor(50, 30, 1), mapping::fanOf(181, 80), mapping::posesAlong(corners));
  std::string text;
  for (size_t i = 0; i < log.size(); ++i) {
    text += "FLASER 181";
    for (const float range_m : log.rangesM(i)) text += fmt::format(" {:.2f}", std::isnan(range_m) ? 81.9 : range_m);
    const Pose pose = log.pose(i);
    text += fmt::format(" {0:.4f} {1:.4f} {2:.5f} {0:.4f} {1:.4f} {2:.5f} {3:.1f} robot {3:.1f}\n", pose.position.x_m,
                        pose.position.y_m, pose.heading_rad, ticks_per_s * static_cast<double>(i) / 5);
  }
  orThrow(writeFile(scratchFolder() / "laps.clf", text));
  return scratchFolder() / "laps.clf";
}

void drawLaps(benchmark::State& state) {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const Path file = simulatedLaps(1);
  while (state.KeepRunning()) {
    const mapping::Drawing drawing =
        mapping::drawPlan(mapping::reconstruct({{"laps", orThrow(loadLog(file, {}, {})).log}}), {});
    orThrow(plan::saveRosMap(drawing.grid, scratchFolder() / "laps.yaml"));
    if (length(drawing.poses[0].back().position) > 0.2) state.SkipWithError("the laps do not end where they began");
  }
}

bool runMrpt(const QString& program, const QStringList& arguments) {
  QProcess process;
  process.setWorkingDirectory(QString::fromStdString(scratchFolder().string()));
  process.setStandardOutputFile(QProcess::nullDevice());
  process.start(program, arguments);
  return process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0;
}

void drawLapsWithMrpt(benchmark::State& state) {
  // MRPT 2.5 reads a CARMEN log's times as picoseconds, and matches no scan while they stand still.
  if (!runMrpt("carmen2rawlog", {"-q", "-w", "-z", "0", "-i", QString::fromStdString(simulatedLaps(1e12).string()),
                                 "-o", "drive.rawlog"}))
    return state.SkipWithError("this needs Debian's mrpt-apps");
  while (state.KeepRunning()) {
    if (!runMrpt("icp-slam", {CAIRN_ICP_SLAM_INI})) state.SkipWithError("icp-slam failed");
  }
}

const Case kPlanDraw("plan.draw", drawLaps, "MRPT icp-slam", drawLapsWithMrpt);

}  // namespace
}  // namespace cairn::bench
