#include <QProcess>
#include <QStandardPaths>
#include <fstream>
#include <random>

#include "core/formats/log/log_file.h"
#include "core/formats/text/qt_text.h"
#include "tests/bench/bench.h"
#include "tests/bench/formats/rosbag_peer.h"

namespace cairn::bench {
namespace {

constexpr std::streamoff kCsvBytes = 200'000'000;

// Sixteen sonars to the millimetre, some of which hear nothing, with time and pose.
Path largeCsv() {
  Path path = scratchFolder() / "large.csv";
  if (isPresent(path)) return path;
  std::ofstream file(path);
  file << "time_s,x_m,y_m,heading_deg";
  for (int sonar = 0; sonar < 16; ++sonar) file << ',' << nameForBearing(radians(22.5 * sonar - 157.5));
  std::mt19937 random(1);
  for (double step = 0; file.tellp() < kCsvBytes; ++step) {
    std::string row = fmt::format("\n{:.2f},{:.4f},{:.4f},{:.3f}", step / 10, 40 * std::sin(step / 1000),
                                  -40 * std::cos(step / 1000), degrees(wrapped(step / 1000)));
    for (int sonar = 0; sonar < 16; ++sonar) {
      const auto range_mm = 200 + random() % 5000;
      row += range_mm > 5000 ? "," : fmt::format(",{}.{:03}", range_mm / 1000, range_mm % 1000);
    }
    file << row;
  }
  return path;
}

Path largeBag() {
  Path path = scratchFolder() / "large.bag";
  if (!isPresent(path)) QProcess::execute("/usr/bin/python3", {CAIRN_WRITE_BAG, toQt(path)});
  return path;
}

void timeLoading(benchmark::State& state, const Path& path) {
  // Once beforehand, since the file has only just been written.
  benchmark::DoNotOptimize(loadLog(path));
  while (state.KeepRunning()) {
    const auto loaded = loadLog(path);
    if (!loaded) return state.SkipWithError(loaded.error().what());
    state.counters["records"] = static_cast<double>(loaded->log.size());
  }
}

void timePolars(benchmark::State& state) {
  const RangeLog log = orThrow(loadLog(largeCsv())).log;
  size_t echoes = 0;
  double range_sum_m = 0;
  double x_sum_m = 0;
  for (size_t record = 0; record < log.size(); ++record) {
    x_sum_m += log.pose(record).position.x_m;
    for (const float range_m : log.rangesM(record)) {
      if (std::isnan(range_m)) continue;
      ++echoes;
      range_sum_m += range_m;
    }
  }
  timeScript(state, "formats/read_csv.py",
             {CAIRN_POLARS_ENVIRONMENT, largeCsv(), std::to_string(log.size()), std::to_string(echoes),
              fmt::format("{}", range_sum_m), fmt::format("{}", x_sum_m)});
}

bool agree(const RangeLog& log, const PeerRun& peer) {
  const size_t beams = log.rig().sensors.size();
  if (peer.poses.size() != 3 * log.size() || peer.ranges_m.size() != beams * log.size()) return false;
  const auto same_reading = [&](float ours_m, float theirs_m) {
    return theirs_m < log.rig().reach_m ? ours_m == theirs_m : isNoEcho(ours_m);
  };
  for (size_t record = 0; record < log.size(); ++record) {
    const Pose apart = log.pose(record).toInner(
        Pose{{peer.poses[3 * record], peer.poses[3 * record + 1]}, peer.poses[3 * record + 2]});
    if (length(apart.position) + std::abs(apart.heading_rad) > 1e-6 ||
        !std::ranges::equal(log.rangesM(record), std::span(peer.ranges_m).subspan(record * beams, beams),
                            same_reading)) {
      return false;
    }
  }
  return true;
}

void timeRosbag(benchmark::State& state) {
  if (!agree(orThrow(loadLog(largeBag())).log, readWithRosbag(largeBag()))) {
    return state.SkipWithError("rosbag and Cairn read different runs");
  }
  while (state.KeepRunning()) benchmark::DoNotOptimize(readWithRosbag(largeBag()));
}

Case rangeLoadCase() {
  const Body ours = [](benchmark::State& state) { timeLoading(state, largeCsv()); };
  if (!QStandardPaths::findExecutable("micromamba").isEmpty()) return {"range.load", ours, "polars", timePolars};
  return {"range.load", [ours](benchmark::State& state) {
            ours(state);
            state.SetLabel("polars is skipped: it is installed with micromamba, which is not on the PATH");
          }};
}

const Case kRangeLoad = rangeLoadCase();

const Case kBagLoad(
    "bag.load", [](benchmark::State& state) { timeLoading(state, largeBag()); }, "rosbag", timeRosbag);

}  // namespace
}  // namespace cairn::bench
