#pragma once

#include "app/project/workspace.h"

namespace cairn::plan {

/// The option of a drawn plan that holds the id of its run, which so needs no placing.
inline constexpr const char* kDrawnFrom = "drawn-from";

/// A workspace's session that adds plans of Cairn's own making to the project.
class PlanMaker : public QObject {
 public:
  explicit PlanMaker(Workspace& workspace);

  /// From the current run: as it is placed on the current plan, if it is, so that pins can mend its drift first.
  void drawFromRun();
  /// A simulated corridor with several passes, each pinned to it.
  void addDemo();

 private:
  Workspace& workspace_;
  JobLane lane_;
};

}  // namespace cairn::plan
