#pragma once

#include <set>

#include "app/project/plan/plan_session.h"

namespace cairn::plan {

/// The selection among the current plan's marks, and each thing that a person can do to them, as an undo step.
class MarkEditor : public QObject {
  Q_OBJECT

 public:
  MarkEditor(Workspace& workspace, const PlanSession& session, range::RangeSession& ranges);

  /// Ids.
  [[nodiscard]] const std::set<int>& selection() const { return selection_; }
  void select(std::set<int> ids);
  /// Null unless exactly one is selected.
  [[nodiscard]] const Mark* single() const;

  /// These select what they add.
  void add(Pixel at, Mark::Kind kind = Mark::Kind::kMade);
  /// Where the current run is at the cursor. Returns false if it is on no plan.
  bool markRobot();
  /// Leaves out those that are there already.
  [[nodiscard]] Result<void> importFrom(const Path& path);

  void changeSelected(const QString& what, const std::function<void(Mark&)>& change);
  void removeSelected();

  /// The picked landmark that is selected, if one is.
  [[nodiscard]] std::optional<Pixel> selectedLandmark() const;
  /// Accepts or rejects it, replacing an earlier verdict on that place.
  void judgeSelectedLandmark(Mark::Kind verdict);

 Q_SIGNALS:
  void selectionChanged();
  /// By a click on the plan.
  void added();

 private:
  void dropVanished();

  Workspace& workspace_;
  PlanStore& store_;
  const PlanSession& session_;
  range::RangeSession& ranges_;
  PlanId plan_;
  std::set<int> selection_;
};

}  // namespace cairn::plan
