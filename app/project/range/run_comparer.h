#pragma once

#include "app/project/range/range_session.h"
#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/novelty.h"

namespace cairn::range {

struct ComparedRuns {
  /// The current run comes first.
  std::vector<RunId> ids;
  std::vector<std::string> names;
  Comparison comparison;
  /// Of the same runs under the pinned result's settings, if one is pinned.
  std::optional<Comparison> pinned;
  /// Where the current run differs from the others.
  Novelty novelty;
  Table changes;
};

/// Keeps the consistency figures of the current run and the ticked runs of the same robot up to date.
class RunComparer : public QObject {
  Q_OBJECT

 public:
  RunComparer(Workspace& workspace, const RangeSession& session);

  /// Null with fewer than two runs, and until the first result.
  [[nodiscard]] const ComparedRuns* result() const { return compared_.value().get(); }

 Q_SIGNALS:
  void changed();

 private:
  struct Input {
    /// The current run's comes first.
    std::vector<OutcomePointer> outcomes;
    std::optional<Method> pinned;

    [[nodiscard]] bool continues(const Input& earlier) const;
    bool operator==(const Input& other) const;
  };

  static std::optional<Input> gather(const Runs& runs, const RangeSession& session);
  static ComparedRuns compareRuns(const Input& input, const ComparedRuns* earlier, const Progress& progress);

  Derived<Input, ComparedRuns> compared_;
};

}  // namespace cairn::range
