#pragma once

#include "app/project/workspace.h"
#include "core/range/evaluate/sweep.h"
#include "core/range/paper/training.h"

namespace cairn::range {

/// The longer jobs that a user asks for. Each works on the current run and the ticked runs of the same robot.
class RangeTuner : public QObject {
  Q_OBJECT

 public:
  explicit RangeTuner(Workspace& workspace);

  /// The landmarks a metre that the jobs set a bound for.
  [[nodiscard]] double wantedDensity() const { return density_per_m_; }
  void setWantedDensity(double density_per_m);

  /// Adds a model to the project.
  void train();
  void fitDensity();

  void compareMethods();
  /// Null if there is none for the present runs, settings and density.
  [[nodiscard]] const Table* methods() const { return methods_ ? &*methods_ : nullptr; }

  void startSweep(const Parameter& parameter);
  /// Null if there is none for the present runs and other settings.
  [[nodiscard]] const Sweep* sweep() const { return sweep_ ? &*sweep_ : nullptr; }
  /// Sets the swept parameter to one of its values, and trains a model for it if it needs another.
  void adopt(size_t point);

 Q_SIGNALS:
  void sweepChanged();
  void methodsChanged();

 private:
  /// What a job's result depends on.
  struct Basis {
    std::vector<ItemId> runs;
    Values others;

    bool operator==(const Basis&) const = default;
  };

  [[nodiscard]] std::vector<const RunEntry*> chosenRuns() const;
  [[nodiscard]] std::vector<Run> runs() const;
  [[nodiscard]] Basis basisFor(const Parameter& parameter) const;
  void trainFor(const Settings& settings, std::optional<double> density_per_m);
  void dropWhatIsStale();
  void dropMethods();

  Workspace& workspace_;
  double density_per_m_ = kUsualDensityPerM;
  Basis methods_basis_;
  std::optional<Table> methods_;
  const Parameter* swept_ = nullptr;
  Basis sweep_basis_;
  std::optional<Sweep> sweep_;
  /// What the job under way started from. Its result would overwrite any change made since.
  Basis tuning_basis_;
  JobLane tuning_lane_;
  JobLane sweep_lane_;
  JobLane methods_lane_;
};

}  // namespace cairn::range
