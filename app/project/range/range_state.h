#pragma once

#include "app/project/range/demo_drive.h"
#include "app/project/range/range_tuner.h"
#include "app/project/range/run_comparer.h"
#include "app/project/range/run_cutter.h"

namespace cairn::range {

/// All behind the Range page, each part after those that it reads.
struct RangeState {
  Workspace& workspace;
  RangeSession session{workspace};
  RunComparer comparer{workspace, session};
  RangeTuner tuner{workspace};
  RunCutter cutter{workspace};
  DemoDrive demo{workspace};
};

}  // namespace cairn::range
