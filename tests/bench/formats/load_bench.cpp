#include <QProcess>
#include <fstream>
#include <random>

#include "core/formats/log/log_file.h"
#include "core/formats/text/qt_text.h"
#include "tests/bench/bench.h"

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

const Case kRangeLoad(
    "range.load", [](benchmark::State& state) { timeLoading(state, largeCsv()); }, "pandas",
    [](benchmark::State& state) { timeScript(state, "formats/read_csv.py", {largeCsv()}); });

const Case kBagLoad(
    "bag.load", [](benchmark::State& state) { timeLoading(state, largeBag()); }, "rosbag",
    [](benchmark::State& state) { timeScript(state, "formats/read_bag.py", {largeBag()}); });

}  // namespace
}  // namespace cairn::bench
