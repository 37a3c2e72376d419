#pragma once

#include "app/project/derived.h"
#include "app/project/workspace.h"
#include "core/range/analysis.h"

namespace cairn::range {

struct RunOutcome {
  RunEntry run;
  /// Empty after a failure.
  Analysis analysis;
  std::string failure;
  /// The failure is that the settings need a model, and none serves.
  bool wants_model = false;
};

using OutcomePointer = std::shared_ptr<const RunOutcome>;

/// Keeps the landmarks of the ticked runs and the current one up to date with the project's settings.
class RangeSession : public QObject {
  Q_OBJECT

 public:
  explicit RangeSession(Workspace& workspace);

  /// Of the runs in use that have one yet. An outcome never changes, so a job may keep it.
  [[nodiscard]] std::vector<OutcomePointer> outcomes() const;
  /// Null while there is none yet.
  [[nodiscard]] const RunOutcome* find(ItemId id) const;
  /// Null also after a failure.
  [[nodiscard]] const Analysis* current() const;

  /// Why there are no outcomes at all, as after a cancelled job.
  [[nodiscard]] std::string failure() const { return picked_.failure(); }
  void retry() { picked_.request(); }
  void watchChannel(size_t channel);

  /// Of the current run's landmarks. The selection keeps to its place while retuning moves them a little.
  [[nodiscard]] std::optional<size_t> selected() const;
  /// Also makes the run current and moves the cursor there.
  void select(ItemId run, size_t landmark);
  void clearSelection();

  /// A result of the current run that was kept to compare later ones with; null if none was.
  [[nodiscard]] const Analysis* kept() const;
  void setKept(bool kept);

 Q_SIGNALS:
  void changed();
  void selectionChanged();

 private:
  struct Input {
    std::vector<RunEntry> runs;
    std::vector<Method> methods;

    /// Runs come and go one by one, which outcomes() sees to.
    [[nodiscard]] static bool continues(const Input& /*earlier*/) { return true; }
    bool operator==(const Input& other) const;
  };
  struct Selection {
    ItemId run;
    double distance_m;
  };

  [[nodiscard]] Input gather() const;
  static std::vector<RunOutcome> pick(const Input& input, const std::vector<RunOutcome>* earlier,
                                      const Progress& progress);
  void announceLive();

  Workspace& workspace_;
  size_t watched_channel_ = std::numeric_limits<size_t>::max();
  std::optional<Selection> selection_;
  std::optional<Analysis> kept_;
  std::vector<OutcomePointer> announced_;
  Derived<Input, std::vector<RunOutcome>> picked_;
};

}  // namespace cairn::range
