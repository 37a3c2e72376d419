#include "app/cli/command.h"
#include "app/cli/navigate/buildings.h"
#include "app/experiments/navigate/go_trials.h"
#include "core/common/text.h"

namespace cairn::navigate {
namespace {

void runGoExperiment(const cli::Call& call) {
  GoTrials trials;
  trials.trips = call.integer("trips", 1, 100'000).value_or(trials.trips);
  trials.seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000'000).value_or(1));
  if (call.has("sensors")) trials.sensors = splitAt(call.text("sensors"), ",");
  for (const std::string& name : call.arguments().empty() ? std::vector<std::string>{"building"} : call.arguments()) {
    trials.buildings.push_back({name, loadBuilding(call, name).grid});
  }
  cli::print(toCsv(orThrow(runGoTrials(trials, call.text("out"), cli::terminalProgress()))));
}

std::vector<cli::Command> goExperimentCommands() {
  return {{.name = "experiment go",
           .arguments = "[PLAN...]",
           .most_arguments = cli::kAnyNumber,
           .summary = "Send a simulated robot to random goals on plans, with drift, boxes and walkers.",
           .options = {{"out", "DIR", "Where to write the tables.", true},
                       {"trips", "COUNT", "For each kind of sensors, dealt out over the plans; by default 100."},
                       {"seed", "NUMBER", "By default 1."},
                       {"sensors", "LIST", "Any of laser and sonar; by default both."},
                       {"scale", "M_PER_PX", "The size of the plans' pixels; by default a ROS map's own."}},
           .run = runGoExperiment}};
}

const cli::Registration kGoExperimentCommands(goExperimentCommands);

}  // namespace
}  // namespace cairn::navigate
