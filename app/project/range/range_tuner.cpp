#include "app/project/range/range_tuner.h"

#include "app/project/range/project_method.h"
#include "core/formats/text/qt_text.h"
#include "core/range/evaluate/method_table.h"
#include "core/range/tuning.h"

namespace cairn::range {

RangeTuner::RangeTuner(Workspace& workspace)
    : workspace_(workspace),
      tuning_lane_(workspace.jobs(), "Training and fitting"),
      sweep_lane_(workspace.jobs(), "Sweeping"),
      methods_lane_(workspace.jobs(), "Comparing methods") {
  connect(&workspace.document(), &Document::changed, this, &RangeTuner::dropWhatIsStale);
  connect(&workspace.runs(), &Runs::changed, this, &RangeTuner::dropWhatIsStale);
}

std::vector<const RunEntry*> RangeTuner::chosenRuns() const {
  std::vector<const RunEntry*> chosen;
  const RunEntry* current = workspace_.runs().current();
  for (const RunEntry& run : workspace_.runs().all()) {
    if (!run.log.empty() && (&run == current || (run.shown && run.log.rig().sensors == current->log.rig().sensors)))
      chosen.push_back(&run);
  }
  return chosen;
}

std::vector<Run> RangeTuner::runs() const {
  std::vector<Run> runs;
  for (const RunEntry* run : chosenRuns()) runs.push_back({run->name, run->log});
  return runs;
}

RangeTuner::Basis RangeTuner::basisFor(const Parameter& parameter) const {
  Basis basis{{}, workspace_.project().valuesOf(tuning())};
  basis.others.erase(parameter.name);
  for (const RunEntry* run : chosenRuns()) basis.runs.push_back(run->id);
  return basis;
}

void RangeTuner::dropWhatIsStale() {
  if (tuning_lane_.isBusy() && basisFor({}) != tuning_basis_) tuning_lane_.cancel();
  if ((methods_ || methods_lane_.isBusy()) && basisFor({}) != methods_basis_) dropMethods();
  if (swept_ == nullptr || basisFor(*swept_) == sweep_basis_) return;
  sweep_lane_.cancel();
  swept_ = nullptr;
  sweep_.reset();
  Q_EMIT sweepChanged();
}

void RangeTuner::dropMethods() {
  methods_lane_.cancel();
  methods_.reset();
  Q_EMIT methodsChanged();
}

void RangeTuner::setWantedDensity(double density_per_m) {
  density_per_m_ = density_per_m;
  dropMethods();
}

void RangeTuner::compareMethods() {
  methods_basis_ = basisFor({});
  methods_lane_.run(
      [chosen = runs(), settings = workspace_.project().settingsOf<Settings>(tuning()), density_per_m = density_per_m_](
          const Progress& progress) { return methodTable(chosen, settings, density_per_m, progress); },
      [this](const Result<Table>& table) {
        if (!table) return workspace_.fail(table.error());
        methods_ = *table;
        Q_EMIT methodsChanged();
      });
}

void RangeTuner::train() {
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  trainFor(settings, settings.detector == DetectorKind::kKalman ? std::optional(density_per_m_) : std::nullopt);
}

void RangeTuner::trainFor(const Settings& settings, std::optional<double> density_per_m) {
  tuning_basis_ = basisFor({});
  const TrainingSet set{.runs = runs(), .density_per_m = density_per_m};
  tuning_lane_.run([set, settings](const Progress& progress) { return range::train(set, settings, progress); },
                   [this](const Result<Model>& model) {
                     if (!model) return workspace_.fail(model.error());
                     const std::string name = toText(Settings::schema().valuesOf(model->settings).at("predictor")) +
                                              (model->simulated ? ", simulated" : "");
                     workspace_.document().edit("Train a model",
                                                [&](Project& project) { adoptModel(project, *model, name); });
                   });
}

void RangeTuner::fitDensity() {
  const double density_per_m = density_per_m_;
  const auto chosen = runs();
  if (chosen.empty()) return;
  tuning_basis_ = basisFor({});
  const Method method = methodOf(workspace_.project(), chosen.front().log.rig());
  tuning_lane_.run(
      [=](const Progress& progress) { return fitThreshold(chosen, method, density_per_m, progress); },
      [this, density_per_m](const Result<ThresholdFit>& fit) {
        if (!fit) return workspace_.fail(fit.error());
        const std::string& name = fit->settings.thresholdParameter().name;
        workspace_.document().tune(tuning(), {{name, Settings::schema().valuesOf(fit->settings).at(name)}});
        const bool met = std::abs(fit->density_per_m - density_per_m) < 0.1 * density_per_m;
        Q_EMIT workspace_.announced(
            toQt(met ? fmt::format("There is now a landmark each {:.3g} m.", 1 / fit->density_per_m)
                     : fmt::format("No threshold gives that; the nearest is {:.2f} landmarks a metre.",
                                   fit->density_per_m)));
      });
}

void RangeTuner::startSweep(const Parameter& parameter) {
  constexpr size_t kSteps = 21;
  const auto chosen = runs();
  if (chosen.empty()) return;
  swept_ = &parameter;
  sweep_basis_ = basisFor(parameter);
  const Method method = methodOf(workspace_.project(), chosen.front().log.rig());
  sweep_lane_.run(
      [=, &parameter](const Progress& progress) {
        return range::sweep(chosen, method, parameter, sweepValues(parameter, kSteps), progress);
      },
      [this](Result<Sweep> result) {
        if (!result) return workspace_.fail(result.error());
        sweep_ = std::move(*result);
        Q_EMIT sweepChanged();
      });
}

void RangeTuner::adopt(size_t point) {
  const Values change = {{sweep_->parameter->name, sweep_->points.at(point).value}};
  const auto before = workspace_.project().settingsOf<Settings>(tuning());
  const Settings after = orThrow(Settings::schema().changed(before, change));
  after.needsModel() && changesTheModel(before, after) ? trainFor(after, {})
                                                       : workspace_.document().tune(tuning(), change);
}

}  // namespace cairn::range
