#pragma once

#include "app/project/plan_store.h"

namespace cairn::plan {

/// A workspace's session that pins runs to the plan by their own readings.
class RunFitter : public QObject {
 public:
  explicit RunFitter(Workspace& workspace);

  [[nodiscard]] bool canFit() const { return basis().has_value(); }
  /// One undo step, once it is done. It is dropped if the run or the plan is changed before.
  void fitCurrentRun();

 private:
  /// What the result depends on.
  struct Basis {
    ItemId plan;
    Frame frame;
    ItemId run;
    Anchors anchors;
    bool operator==(const Basis&) const = default;
  };

  [[nodiscard]] std::optional<Basis> basis() const;

  Workspace& workspace_;
  PlanStore& store_;
  JobLane lane_;
};

}  // namespace cairn::plan
