#pragma once

#include "app/project/workspace.h"

namespace cairn::range {

/// Records `first` up to but without `end`.
struct Stretch {
  size_t first = 0;
  size_t end = 0;

  bool operator==(const Stretch&) const = default;
};

/// The selected stretch of the current run, and the run that can be cut from it.
class RunCutter : public QObject {
  Q_OBJECT

 public:
  explicit RunCutter(Workspace& workspace);

  [[nodiscard]] std::optional<Stretch> stretch() const { return stretch_; }
  /// Both records belong to it, in either order. A live run has no file to cut, and so no stretch.
  void select(size_t record, size_t other);
  /// The other end stays, or else is that of the run.
  void startAtCursor();
  void endAtCursor();
  void clear();

  /// Adds the stretch as a run that lies on the plan as before, and unticks the whole, which it would match exactly.
  /// One undo step. Returns the new run; kNone without a stretch.
  ItemId cut();

 Q_SIGNALS:
  void changed();

 private:
  Workspace& workspace_;
  RangeLog log_;
  std::optional<Stretch> stretch_;
};

}  // namespace cairn::range
