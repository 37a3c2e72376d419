#pragma once

#include "app/project/derived.h"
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

  void compareMethods() { methods_.request(); }
  /// Null if there is none for the present runs, settings and density.
  [[nodiscard]] const Table* methods() const { return methods_.value().get(); }

  void startSweep(const Parameter& parameter);
  /// Null if there is none for the present runs, model and other settings.
  [[nodiscard]] const Sweep* sweep() const { return sweep_.value().get(); }
  /// Sets the swept parameter to one of its values, and trains a model for it if it needs another.
  void adopt(size_t point);

 Q_SIGNALS:
  void sweepChanged();
  void methodsChanged();

 private:
  /// What a job stands on. A live run may grow meanwhile, and the swept parameter may change.
  struct Input {
    std::vector<RunEntry> entries;
    Method method;
    double density_per_m = 0;
    const Parameter* swept = nullptr;

    [[nodiscard]] std::vector<Run> runs() const;
    bool operator==(const Input& other) const;
  };

  [[nodiscard]] Input gather(double density_per_m, const Parameter* swept = nullptr) const;
  void trainFor(const Settings& settings, std::optional<double> density_per_m);
  void report(const std::string& failure) const;

  Workspace& workspace_;
  double density_per_m_ = kUsualDensityPerM;
  const Parameter* swept_ = nullptr;
  Derived<Input, Table> methods_;
  Derived<Input, Sweep> sweep_;
};

}  // namespace cairn::range
