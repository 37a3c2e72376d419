#include "tests/bench/bench.h"

#include <malloc.h>
#include <unistd.h>

#include <QApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <fstream>
#include <map>

#include "core/common/table.h"
#include "core/formats/text/qt_text.h"

namespace cairn::bench {
namespace {

constexpr const char* kOurs = "cairn";
constexpr const char* kScriptTime = "script_ms";

benchmark::internal::Benchmark* addSide(const std::string& name, const std::string& side, Body body) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  return benchmark::RegisterBenchmark((name + '/' + side).c_str(), std::move(body))
      ->Unit(benchmark::kMillisecond)
      ->UseRealTime();
}

class TableReporter : public benchmark::ConsoleReporter {
 public:
  TableReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      failed_ = failed_ || run.error_occurred;
      if (run.error_occurred || run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      const std::string side = name.substr(name.find('/') + 1);
      const double time_ms =
          run.counters.contains(kScriptTime) ? run.counters.at(kScriptTime).value : run.GetAdjustedRealTime();
      Times& times = cases_[name.substr(0, name.find('/'))];
      double& best_ms = side == kOurs ? times.ours_ms : times.peer_ms;
      best_ms = std::fmin(best_ms, time_ms);
      if (side != kOurs) times.peer = side;
    }
  }

  [[nodiscard]] Table table() const {
    std::vector<Table::Row> rows;
    for (const auto& [name, times] : cases_) {
      rows.push_back({name, times.peer, significant(times.ours_ms, 4), significant(times.peer_ms, 4),
                      rounded(times.peer_ms / times.ours_ms, 2)});
    }
    return Table::of({"case", "peer", "ours_ms", "peer_ms", "ratio"}, rows);
  }
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  struct Times {
    std::string peer;
    double ours_ms = std::nan("");
    double peer_ms = std::nan("");
  };
  std::map<std::string, Times> cases_;
  bool failed_ = false;
};

}  // namespace

Case::Case(const std::string& name, Body ours) { addSide(name, kOurs, std::move(ours)); }

Case::Case(const std::string& name, Body ours, const std::string& peer_name, Body peer) : Case(name, std::move(ours)) {
  addSide(name, peer_name, std::move(peer));
}

void addRunOnce(const std::string& name, Body body) {
  addSide(name, kOurs, [body = std::move(body)](benchmark::State& state) {
    if (const auto done = guarded([&] { body(state); }); !done) state.SkipWithError(done.error().what());
  })->Iterations(1);
}

Path scratchFolder() {
  static const QTemporaryDir kFolder;
  return toPath(kFolder.path());
}

void timeScript(benchmark::State& state, const std::string& script, const std::vector<std::string>& arguments) {
  QStringList words = {toQt(Path(CAIRN_BENCH_DIR) / script)};
  for (const std::string& argument : arguments) words << toQt(argument);
  while (state.KeepRunning()) {
    QProcess python;
    python.start("/usr/bin/python3", words);
    if (!python.waitForFinished(-1) || python.exitCode() != 0) {
      state.SkipWithError(python.readAllStandardError().constData());
      return;
    }
    state.counters[kScriptTime] = 1000 * python.readAllStandardOutput().trimmed().toDouble();
  }
}

double residentMegabytes() {
  malloc_trim(0);
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace cairn::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(name, cairn::bench::scratchFolder().c_str());
  const QApplication application(argc, argv);
  cairn::bench::TableReporter reporter;
  const size_t ran = benchmark::RunSpecifiedBenchmarks(&reporter);
  fmt::print("\n{}", toCsv(reporter.table()));
  return ran == 0 || reporter.failed() ? 1 : 0;
}
