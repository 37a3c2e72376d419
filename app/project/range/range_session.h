#pragma once

#include "app/project/workspace.h"
#include "core/range/analysis.h"

namespace cairn::range {

struct RunOutcome {
  ItemId id = ItemId::kNone;
  std::string name;
  /// Empty after a failure.
  Analysis analysis;
  std::string failure;
  /// The failure is that the settings need a model, and none serves.
  bool wants_model = false;
};

/// Keeps the landmarks of the ticked runs and the current one up to date with the project's settings.
class RangeSession : public QObject {
  Q_OBJECT

 public:
  explicit RangeSession(Workspace& workspace);

  [[nodiscard]] const std::vector<RunOutcome>& outcomes() const { return outcomes_; }
  /// Null while there is none yet.
  [[nodiscard]] const RunOutcome* find(ItemId id) const;
  /// Null also after a failure.
  [[nodiscard]] const Analysis* current() const;

  void watchChannel(size_t channel);

  /// Of the current run's landmarks. The selection keeps to its place while retuning moves them a little.
  [[nodiscard]] std::optional<size_t> selected() const;
  /// Also makes the run current and moves the cursor there.
  void select(ItemId run, size_t landmark);
  void clearSelection();

  /// A result of the current run that was kept to compare later ones with; null if none was.
  [[nodiscard]] const Analysis* pinned() const;
  void setPinned(bool pinned);

 Q_SIGNALS:
  void changed();
  void selectionChanged();

 private:
  struct Input {
    ItemId id;
    std::string name;
    RangeLog log;
    Method method;

    bool operator==(const Input& other) const;
  };
  struct Place {
    ItemId run;
    double distance_m;
  };

  void request(bool urgently);
  void followRuns();
  void announceLive(const std::vector<RunOutcome>& outcomes) const;

  Workspace& workspace_;
  std::vector<Input> requested_;
  std::vector<RunOutcome> outcomes_;
  size_t watched_channel_ = std::numeric_limits<size_t>::max();
  std::optional<Place> selection_;
  std::optional<Analysis> pinned_;
  JobLane lane_;
};

}  // namespace cairn::range
