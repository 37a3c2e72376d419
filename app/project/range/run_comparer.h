#pragma once

#include "app/project/range/range_session.h"
#include "core/range/evaluate/comparison.h"
#include "core/range/evaluate/novelty.h"

namespace cairn::range {

struct ComparedRuns {
  /// The current run comes first.
  std::vector<ItemId> ids;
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
  explicit RunComparer(Workspace& workspace);

  /// Null with fewer than two runs, and until the first result.
  [[nodiscard]] const ComparedRuns* result() const { return result_ ? &*result_ : nullptr; }

 Q_SIGNALS:
  void changed();

 private:
  void request();

  Workspace& workspace_;
  RangeSession& session_;
  std::vector<ItemId> requested_;
  std::optional<ComparedRuns> result_;
  JobLane lane_;
};

}  // namespace cairn::range
