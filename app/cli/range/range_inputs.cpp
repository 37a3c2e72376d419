#include "app/cli/range/range_inputs.h"

#include "app/cli/logs.h"
#include "core/common/parallel.h"
#include "core/range/paper/training.h"
#include "core/range/tuning.h"

namespace cairn::cli {

using range::Method;
using range::Run;
using range::Settings;

std::vector<Run> loadRuns(const Call& call, const std::vector<std::string>& files) {
  return parallelMap(files.size(), {}, [&](size_t i, const Progress&) {
    return Run{files[i], loadMovingLog(call, files[i])};
  });
}

std::optional<double> wantedDensity(const Call& call) { return call.number("density", 0.001, 100); }

std::optional<double> densityToTrainFor(const Call& call, const Settings& settings) {
  if (call.has("density")) return wantedDensity(call);
  const bool set_by_hand = call.has(settings.thresholdParameter().name) || call.has("settings");
  if (set_by_hand || settings.detector != range::DetectorKind::kKalman) return std::nullopt;
  return range::kUsualDensityPerM;
}

Method methodFor(const Call& call, const std::vector<Run>& runs) {
  Method method = call.has("model") ? Method::of(orThrow(range::loadModel(call.text("model")))) : Method();
  method.settings = call.settings(range::tuning(), method.settings);
  if (method.settings.needsModel() && !method.model) {
    note("no --model is given, so one is trained on the input");
    const range::TrainingSet set{.runs = runs, .density_per_m = densityToTrainFor(call, method.settings)};
    return Method::of(orThrow(range::train(set, method.settings, terminalProgress())));
  }
  if (const auto density = wantedDensity(call)) {
    const auto fit = orThrow(range::fitThreshold(runs, method, *density, terminalProgress()));
    const std::string& name = fit.settings.thresholdParameter().name;
    note(fmt::format("--{} {} gives {:.3g} landmarks a metre", name,
                     toText(Settings::schema().valuesOf(fit.settings).at(name)), fit.density_per_m));
    method.settings = fit.settings;
  }
  return method;
}

range::Passes passesFor(const std::vector<Run>& runs, const Settings& settings) {
  range::Passes passes = orThrow(range::requirePasses(runs, settings, terminalProgress()));
  note(describe(passes, runs));
  return passes;
}

}  // namespace cairn::cli
