#include "app/cli/command.h"
#include "app/cli/logs.h"
#include "app/cli/range/range_inputs.h"
#include "app/experiments/range/experiment.h"
#include "core/common/text.h"
#include "core/range/evaluate/method_table.h"
#include "core/range/evaluate/novelty.h"
#include "core/range/evaluate/sweep.h"
#include "core/range/paper/training.h"
#include "core/range/tuning.h"

namespace cairn::cli {
namespace {

using range::Analysis;
using range::Method;
using range::Run;
using range::Settings;

std::vector<Analysis> analyseRuns(const Call& call, const std::vector<Run>& runs) {
  return orThrow(range::analyseAll(runs, methodFor(call, runs), terminalProgress()));
}

void trainRange(const Call& call) {
  const auto settings = call.settings<Settings>(range::tuning());
  const range::TrainingSet set{loadRuns(call, call.arguments()), loadRuns(call, call.texts("validate")),
                               densityToTrainFor(call, settings)};
  const range::Model model = orThrow(range::train(set, settings, terminalProgress()));
  orThrow(range::saveModel(model, call.text("out")));
  if (!settings.needsModel())
    note("these settings learn nothing, so the model only remembers them; try --preset paper");
  print(toCsv(range::lossTable(model)));
}

void selectLandmarks(const Call& call) {
  const Analysis analysis = analyseRuns(call, loadRuns(call, call.arguments())).front();
  call.deliver(call.has("curves") ? curveTable(analysis) : landmarkTable(analysis));
}

/// A preset's name, a model, or NAME=VALUE to change one parameter of `method`.
Method rivalOf(const std::string& text, const Method& method, const std::vector<Run>& runs) {
  const size_t equals = text.find('=');
  const auto preset = range::tuning().preset(text);
  if (!preset && (equals == std::string::npos || isPresent(text))) return Method::of(orThrow(range::loadModel(text)));
  const auto settings = Settings::schema().changed(
      method.settings, preset.value_or(Values{{text.substr(0, equals), text.substr(equals + 1)}}));
  if (!settings) throw UsageError(fmt::format("--against: {}", settings.error().what()));
  Method rival = orThrow(range::retuned(runs, method, *settings, terminalProgress()));
  const bool refit = settings->detector == range::DetectorKind::kKalman &&
                     !text.starts_with(settings->thresholdParameter().name) &&
                     (rival.model != method.model || settings->detector != method.settings.detector);
  if (refit) rival.settings = orThrow(range::fitThreshold(runs, rival, range::kUsualDensityPerM)).settings;
  return rival;
}

void compareRuns(const Call& call) {
  const auto runs = loadRuns(call, call.arguments());
  const Method method = methodFor(call, runs);
  const range::Passes passes = passesFor(runs, method.settings);
  const auto compare_by = [&](const Method& one) {
    return range::compare(orThrow(range::analyseAll(runs, one, terminalProgress())), passes, terminalProgress());
  };
  const range::Comparison comparison = compare_by(method);
  if (call.has("pairs")) return call.deliver(pairTable(comparison, runs));
  if (!call.has("against")) return call.deliver(summaryTable(comparison));
  const range::Comparison other = compare_by(rivalOf(call.text("against"), method, runs));
  call.deliver(summaryTable(comparison, &other));
}

void compareMethods(const Call& call) {
  const auto runs = loadRuns(call, call.arguments());
  const auto settings = call.settings<Settings>(range::tuning());
  call.deliver(orThrow(range::methodTable(runs, passesFor(runs, settings), settings,
                                          wantedDensity(call).value_or(range::kUsualDensityPerM), terminalProgress())));
}

void sweepRange(const Call& call) {
  const auto runs = loadRuns(call, call.arguments());
  const Method method = methodFor(call, runs);
  const Parameter* parameter =
      call.has("parameter") ? Settings::schema().find(call.text("parameter")) : &method.settings.thresholdParameter();
  if (parameter == nullptr) throw UsageError("there is no parameter " + excerpt(call.text("parameter")));
  auto values = range::sweepValues(*parameter, static_cast<size_t>(call.integer("steps", 2, 1000).value_or(15)),
                                   call.number("from", parameter->min, parameter->max),
                                   call.number("to", parameter->min, parameter->max));
  if (call.has("values")) values.clear();
  for (const std::string& text : splitAt(call.text("values"), ",")) {
    const auto value = parameter->accept(text);
    if (!value) throw UsageError(fmt::format("--values: {}", value.error().what()));
    values.push_back(*value);
  }
  const range::Passes passes = orThrow(range::findPasses(runs, method.settings, terminalProgress()));
  note(describe(passes, runs));
  call.deliver(sweepTable(orThrow(range::sweep(runs, passes, method, *parameter, values, terminalProgress()))));
}

void findChanges(const Call& call) {
  const auto runs = loadRuns(call, call.arguments());
  const auto analyses = analyseRuns(call, runs);
  const auto novelty =
      orThrow(findNovelty(analyses, passesFor(runs, analyses.front().method().settings)), runs[0].name);
  call.deliver(changeTable(analyses.front(), novelty));
}

std::vector<Command> rangeCommands() {
  const Option& model = kModelOption;
  const Option density{"density", "PER_M", "Set the threshold for this many landmarks a metre."};
  std::vector<Command> commands = {
      {.name = "range train",
       .arguments = "LOG...",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary =
           "Train a perceptron and its Kalman filter, and list the loss of each epoch. Unless --sigmas or --density "
           "says otherwise, the Kalman bound is set for a landmark each 2 m.",
       .options = {{"out", "MODEL", "Where to write the model.", true},
                   density,
                   {"validate", "LOG", "Stop early by this log, instead of by every second run; may be repeated."}},
       .run = trainRange},
      {.name = "range select",
       .arguments = "LOG",
       .fewest_arguments = 1,
       .most_arguments = 1,
       .summary = "Pick landmarks from a range log.",
       .options = {model, density, {"curves", "", "List each sample's ranges, error and bound instead."}},
       .run = selectLandmarks},
      {.name = "range compare",
       .arguments = "LOG...",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary = "Measure how consistently landmarks are picked wherever the logs pass a stretch twice.",
       .options =
           {model,
            density,
            {"pairs", "", "List each pair of passes, with its records, instead of the summary."},
            {"against", "OTHER",
             "Add paired t-tests against another method: a preset, a model, or NAME=VALUE to change one parameter."}},
       .run = compareRuns},
      {.name = "range methods",
       .arguments = "LOG...",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary =
           "List the consistency of each of the paper's predictors with each of its detectors, trained on these runs, "
           "and of the robust preset. Parameters apply to the rows of the preset that is chosen.",
       .options = {density},
       .run = compareMethods},
      {.name = "range sweep",
       .arguments = "LOG...",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary =
           "List density and consistency against one parameter. A model is trained anew for each value that needs it.",
       .options = {model,
                   {"parameter", "NAME", "What to vary; by default the threshold."},
                   {"from", "NUMBER", "The lowest value; by default the lowest allowed."},
                   {"to", "NUMBER", "The highest value; by default the highest allowed."},
                   {"steps", "COUNT", "How many values; by default 15."},
                   {"values", "LIST", "The values themselves, with commas between them."}},
       .run = sweepRange},
      {.name = "range novelty",
       .arguments = "LOG [REFERENCE...]",
       .fewest_arguments = 1,
       .most_arguments = kAnyNumber,
       .summary = "List the places where a run differs from other passes of the same stretch.",
       .options = {model},
       .run = findChanges}};
  for (Command& command : commands) {
    command.tuning = &range::tuning();
    command.parameters = {&LogOptions::schema()};
  }
  commands.push_back(
      {.name = "experiment range",
       .summary = "Repeat the range paper's experiment in the simulator. Writes its tables, the runs and a project for "
                  "each corridor.",
       .options = {{"out", "DIR", "The folder to fill.", true}, {"seed", "NUMBER", "Draws other runs; by default 1."}},
       .run = [](const Call& call) {
         const auto seed = static_cast<uint64_t>(call.integer("seed", 0, 1'000'000).value_or(1));
         print(toCsv(orThrow(range::runExperiment(call.text("out"), seed, terminalProgress()))));
       }});
  return commands;
}

const Registration kRangeCommands(rangeCommands);

}  // namespace
}  // namespace cairn::cli
