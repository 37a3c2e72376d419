#pragma once

#include "app/project/derived.h"
#include "app/project/workspace.h"
#include "core/range/evaluate/search.h"
#include "core/range/evaluate/sweep.h"
#include "core/range/paper/training.h"

namespace cairn::range {

/// The longer jobs that a user asks for. Each works on the ticked runs of the current robot, or if there are none on
/// the current run.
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

  /// Each is one undo step, or none if nothing better is found.
  void tuneForConsistency();
  void tuneFor(const std::vector<RunEntry>& runs, const Judge& judge);
  /// What the last of them found, until the settings or the runs change.
  [[nodiscard]] std::string outcome() const;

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
  void tuned();

 private:
  /// What a job stands on. A live run may grow meanwhile, and the swept parameter may change.
  struct Input {
    std::vector<RunEntry> entries;
    Method method;
    double density_per_m = 0;
    const Parameter* swept = nullptr;

    bool operator==(const Input& other) const;
  };

  [[nodiscard]] Input gather(double density_per_m, const Parameter* swept = nullptr) const;
  void trainFor(const Settings& settings, std::optional<double> density_per_m);
  void startTuning(std::function<Tuned(const Method&, const Progress&)> search);
  void report(const std::string& failure) const;

  Workspace& workspace_;
  double density_per_m_ = kUsualDensityPerM;
  const Parameter* swept_ = nullptr;
  std::string outcome_;
  Input outcome_for_;
  Derived<Input, Table> methods_;
  Derived<Input, Sweep> sweep_;
};

}  // namespace cairn::range
