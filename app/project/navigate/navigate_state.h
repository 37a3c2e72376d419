#pragma once

#include "app/project/navigate/dispatcher.h"
#include "app/project/navigate/growing_plan.h"
#include "app/project/navigate/simulator.h"

namespace cairn::navigate {

/// All behind the live robots of the Floor plan page, each part after those that it reads.
struct NavigateState {
  Workspace& workspace;
  const range::DemoDrive& demo;
  Monitor monitor{workspace};
  Dispatcher dispatcher{workspace, monitor};
  Simulator simulator{workspace, monitor, demo};
  GrowingPlan growing{workspace, monitor};
};

}  // namespace cairn::navigate
