#include "core/range/paper/training.h"
#include "tests/bench/bench.h"
#include "tests/bench/range/long_run.h"

namespace cairn::bench {
namespace {

range::Model paperModel() {
  return orThrow(range::train({.runs = {{"run", test::simulatedRun(1, "g")}}, .density_per_m = 0.5},
                              orThrow(range::presetNamed("paper"))));
}

void timeSelecting(benchmark::State& state, const range::Method& method) {
  const RangeLog log = longRun(method.settings.spacing_m);
  while (state.KeepRunning())
    state.counters["landmarks"] = static_cast<double>(orThrow(range::analyse(log, method)).landmarks().size());
}

template <class T>
std::string dumped(const std::string& name, const T* values, size_t count) {
  orThrow(writeFile(scratchFolder() / name, {reinterpret_cast<const char*>(values), count * sizeof(T)}));
  return scratchFolder() / name;
}

void timeNumPy(benchmark::State& state) {
  const range::Model model = paperModel();
  const RangeLog log = longRun(model.settings.spacing_m);
  const range::Analysis ours = orThrow(range::analyse(log, range::Method::of(model)));
  orThrow(range::saveModel(model, scratchFolder() / "model.json"));
  std::vector<std::string> arguments = {
      scratchFolder() / "model.json", dumped("ranges", log.rangesM(0).data(), log.size() * log.rig().sensors.size()),
      dumped("travel", log.travelM().data(), log.size()), std::to_string(ours.landmarks().size())};
  for (const range::Channel& channel : ours.samples().channels)
    arguments.push_back(std::to_string(channel.sensors.at(0)));
  timeScript(state, "range/select_peer.py", arguments);
}

const Case kSelectPaper(
    "range.select", [](benchmark::State& state) { timeSelecting(state, range::Method::of(paperModel())); }, "numpy",
    timeNumPy);
const Case kSelectRobust("range.select-robust", [](benchmark::State& state) { timeSelecting(state, {}); });

}  // namespace
}  // namespace cairn::bench
