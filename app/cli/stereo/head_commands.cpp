#include "app/cli/command.h"
#include "app/experiments/stereo/experiment.h"
#include "core/formats/stereo/sample_file.h"

namespace cairn::cli {
namespace {

void trainDistanceNet(const Call& call) {
  const std::string& file = call.arguments()[0];
  const std::vector<stereo::Sample> samples = orThrow(stereo::loadSamples(file));
  const std::vector<stereo::Sample> tested =
      call.has("test") ? orThrow(stereo::loadSamples(call.text("test"))) : samples;
  const stereo::DistanceNet net = orThrow(stereo::DistanceNet::train(samples, terminalProgress()), file);
  orThrow(net.save(call.text("out")));
  if (!call.has("test")) note("these errors are on the training samples; give others with --test");
  print(toCsv(errorTable(net, tested)));
}

void runStereoExperiment(const Call& call) {
  stereo::ExperimentPlan plan{.head = sim::StereoHeadSpec().scaled(call.number("scale", 0.4, 2).value_or(1)),
                              .changes = call.given(stereo::Settings::schema())};
  plan.offices = call.integer("offices", 1, 100).value_or(plan.offices);
  plan.seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000'000).value_or(1));
  print(toCsv(orThrow(runExperiment(plan, call.text("out"), terminalProgress()))));
}

std::vector<Command> headCommands() {
  return {
      {.name = "stereo train",
       .arguments = "SAMPLES.csv",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "Train the net that turns a pan-tilt head's seven coordinates into direction and distance.",
       .options = {{"out", "NET", "Where to write the net.", true},
                   {"test", "SAMPLES.csv", "Samples to measure its errors on."}},
       .run = trainDistanceNet},
      {.name = "experiment stereo",
       .summary = "Calibrate the simulated Koala's head, scan simulated offices, and measure each coupling's effect.",
       .options = {{"out", "DIR", "Where to write the tables, the calibration and a still pair.", true},
                   {"offices", "N", "How many offices to scan; 3 by default."},
                   {"scale", "X", "Scales the cameras' 768 x 576 pixels."},
                   {"seed", "N", "Draws other offices and noise."}},
       .parameters = {&stereo::Settings::schema()},
       .run = runStereoExperiment}};
}

const Registration kHeadCommands(headCommands);

}  // namespace
}  // namespace cairn::cli
