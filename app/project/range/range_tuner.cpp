#include "app/project/range/range_tuner.h"

#include "app/project/range/project_method.h"
#include "core/formats/text/qt_text.h"
#include "core/range/evaluate/method_table.h"
#include "core/range/tuning.h"

namespace cairn::range {
namespace {

constexpr size_t kSweepSteps = 21;
constexpr const char* kTuningTitle = "Training and fitting";

}  // namespace

bool RangeTuner::Input::operator==(const Input& other) const {
  const auto others = [this](const Method& one) {
    Values values = Settings::schema().valuesOf(one.settings);
    if (swept != nullptr) values.erase(swept->name);
    return values;
  };
  return swept == other.swept && density_per_m == other.density_per_m && method.model == other.method.model &&
         std::ranges::equal(entries, other.entries, &RunEntry::continues) && others(method) == others(other.method);
}

RangeTuner::RangeTuner(Workspace& workspace)
    : workspace_(workspace),
      methods_(
          workspace.jobs(), "Comparing methods", [this] { return gather(density_per_m_); },
          [](const Input& input, const Table*, const Progress& progress) {
            const std::vector<Run> runs = runsOf(input.entries);
            const Passes passes = orThrow(requirePasses(runs, input.method.settings, progress.step(0, 10)));
            return orThrow(methodTable(runs, passes, input.method.settings, input.density_per_m, progress));
          },
          [this] {
            report(methods_.failure());
            Q_EMIT methodsChanged();
          },
          Derive::kOnRequest),
      sweep_(
          workspace.jobs(), "Sweeping",
          [this] { return swept_ != nullptr ? std::optional(gather(0, swept_)) : std::nullopt; },
          [](const Input& input, const Sweep*, const Progress& progress) {
            const Parameter& swept = *input.swept;
            const std::vector<Run> runs = runsOf(input.entries);
            const Passes passes = orThrow(findPasses(runs, input.method.settings, progress.step(0, 10)));
            return orThrow(range::sweep(runs, passes, input.method, swept, sweepValues(swept, kSweepSteps), progress));
          },
          [this] {
            report(sweep_.failure());
            Q_EMIT sweepChanged();
          },
          Derive::kOnRequest) {}

void RangeTuner::report(const std::string& failure) const {
  if (!failure.empty()) workspace_.fail(Error("{}", failure));
}

RangeTuner::Input RangeTuner::gather(double density_per_m, const Parameter* swept) const {
  const RunEntry* current = workspace_.runs().current();
  const Rig rig = current != nullptr ? current->log.rig() : Rig();
  Input input{tickedRunsOfCurrentRobot(workspace_.runs()), methodOf(workspace_.project(), rig), density_per_m, swept};
  if (input.entries.empty() && workspace_.runs().currentWithRecords() != nullptr) input.entries = {*current};
  return input;
}

void RangeTuner::setWantedDensity(double density_per_m) {
  density_per_m_ = density_per_m;
  workspace_.jobs().refresh();
}

void RangeTuner::train() {
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  trainFor(settings, settings.detector == DetectorKind::kKalman ? std::optional(density_per_m_) : std::nullopt);
}

void RangeTuner::trainFor(const Settings& settings, std::optional<double> density_per_m) {
  const TrainingSet set{.runs = runsOf(gather(0).entries), .density_per_m = density_per_m};
  workspace_.perform(
      kTuningTitle, [=](const Progress& progress) { return orThrow(range::train(set, settings, progress)); },
      [this](const Model& model) {
        const std::string name = toText(Settings::schema().valuesOf(model.settings).at("predictor")) +
                                 (model.simulated ? ", simulated" : "");
        workspace_.document().edit("Train a model", [&](Project& project) { adoptModel(project, model, name); });
      },
      whileUnchanged([this] { return gather(0); }));
}

void RangeTuner::fitDensity() {
  const Input input = gather(density_per_m_);
  if (input.entries.empty()) return;
  workspace_.perform(
      kTuningTitle,
      [input](const Progress& progress) {
        return orThrow(fitThreshold(runsOf(input.entries), input.method, input.density_per_m, progress));
      },
      [this, wanted = density_per_m_](const ThresholdFit& fit) {
        const std::string& name = fit.settings.thresholdParameter().name;
        workspace_.document().tune(tuning(), {{name, Settings::schema().valuesOf(fit.settings).at(name)}});
        Q_EMIT workspace_.announced(toQt(
            std::abs(fit.density_per_m - wanted) < 0.1 * wanted
                ? fmt::format("There is now a landmark each {:.3g} m.", 1 / fit.density_per_m)
                : fmt::format("No threshold gives that; the nearest is {:.2f} landmarks a metre.", fit.density_per_m)));
      },
      whileUnchanged([this] { return gather(0); }));
}

void RangeTuner::tuneForConsistency() {
  startTuning([runs = runsOf(gather(0).entries)](const Method& method, const Progress& progress) {
    const Passes passes = orThrow(requirePasses(runs, method.settings, progress.step(0, 10)));
    return orThrow(tune(runs, method, consistencyJudge(passes), progress));
  });
}

void RangeTuner::tuneFor(const std::vector<RunEntry>& runs, const Judge& judge) {
  startTuning([judged = runsOf(runs), judge](const Method& method, const Progress& progress) {
    return orThrow(tune(judged, method, judge, progress));
  });
}

void RangeTuner::startTuning(std::function<Tuned(const Method&, const Progress&)> search) {
  const Method method = gather(0).method;
  workspace_.perform(
      "Tuning", [method, search = std::move(search)](const Progress& progress) { return search(method, progress); },
      [this, before = method.settings](const Tuned& found) {
        if (found.improved) {
          workspace_.document().edit("Tune for me", [&](Project& project) {
            project.tune(tuning(), Settings::schema().valuesOf(found.settings));
          });
        }
        outcome_ = describe(found, before);
        outcome_for_ = gather(0);
        Q_EMIT tuned();
      },
      whileUnchanged([this] { return gather(0); }));
}

std::string RangeTuner::outcome() const { return gather(0) == outcome_for_ ? outcome_ : std::string(); }

void RangeTuner::startSweep(const Parameter& parameter) {
  if (gather(0).entries.empty()) return;
  swept_ = &parameter;
  sweep_.request();
}

void RangeTuner::adopt(size_t point) {
  const Values change = {{sweep()->parameter->name, sweep()->points.at(point).value}};
  const auto before = workspace_.project().settingsOf<Settings>(tuning());
  const Settings after = orThrow(Settings::schema().changed(before, change));
  after.needsModel() && changesTheModel(before, after) ? trainFor(after, {})
                                                       : workspace_.document().tune(tuning(), change);
}

}  // namespace cairn::range
