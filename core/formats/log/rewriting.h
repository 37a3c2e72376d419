#pragma once

#include <functional>

#include "core/common/range_log.h"

namespace cairn {

/// One record of a log, open to repair.
struct RecordDraft {
  size_t record = 0;
  std::vector<float> ranges_m;
  Pose pose;
  bool after_jump = false;
};

/// A log only grows, so a repair makes a new one. Without `with_poses`, each pose's x is a distance.
RangeLog rewritten(const RangeLog& log, Rig rig, bool with_poses, const std::function<void(RecordDraft&)>& edit);

}  // namespace cairn
