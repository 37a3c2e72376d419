#pragma once

#include "app/project/plan/mark_editor.h"
#include "app/project/plan/plan_drawer.h"

namespace cairn::plan {

/// All behind the Floor plan page, each part after those that it reads.
struct PlanState {
  Workspace& workspace;
  range::RangeSession& ranges;
  PlanDrawer drawer{workspace};
  PlanSession session{workspace, ranges};
  MarkEditor marks{workspace, session, ranges};
};

}  // namespace cairn::plan
