#pragma once

#include "app/project/range/sweep.h"
#include "app/project/workspace.h"

namespace cairn::range {

/// The longer jobs that a user asks for. Each works on the current run and the ticked runs of the same robot.
class RangeTuner : public QObject {
  Q_OBJECT

 public:
  explicit RangeTuner(Workspace& workspace);

  /// Adds a model to the project, with its Kalman bound set for this density.
  void train(double density_per_m);
  void fitDensity(double density_per_m);

  void startSweep(const Parameter& parameter);
  /// Null if there is none for the present runs and other settings.
  [[nodiscard]] const Sweep* sweep() const { return sweep_ ? &*sweep_ : nullptr; }
  /// Sets the swept parameter to one of its values, and trains a model for it if it needs another.
  void adopt(size_t point);

 Q_SIGNALS:
  void sweepChanged();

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

  Workspace& workspace_;
  const Parameter* swept_ = nullptr;
  Basis sweep_basis_;
  std::optional<Sweep> sweep_;
  /// What the job under way started from. Its result would overwrite any change made since.
  Basis tuning_basis_;
  JobLane tuning_lane_;
  JobLane sweep_lane_;
};

}  // namespace cairn::range
