#include "core/formats/log/rewriting.h"

namespace cairn {

RangeLog rewritten(const RangeLog& log, Rig rig, bool with_poses, const std::function<void(RecordDraft&)>& edit) {
  RangeLog repaired(std::move(rig));
  repaired.reserve(log.size());
  // So that the new log learns as well how the sensor says "no echo".
  const float no_echo_m = std::isnan(log.noEchoM()) ? kNoEcho : log.noEchoM();
  for (RecordDraft draft; draft.record < log.size(); ++draft.record) {
    const auto ranges_m = log.rangesM(draft.record);
    draft.ranges_m.resize(ranges_m.size());
    std::ranges::replace_copy_if(ranges_m, draft.ranges_m.begin(), isNoEcho, no_echo_m);
    draft.pose = log.pose(draft.record);
    draft.after_jump = log.motions()[draft.record] == Motion::kJump;
    edit(draft);
    if (draft.after_jump) repaired.breakOdometry();
    const double time_s = log.timesS().empty() ? kNoTime : log.timesS()[draft.record];
    with_poses ? repaired.append(draft.ranges_m, draft.pose, time_s)
               : repaired.append(draft.ranges_m, draft.pose.position.x_m, time_s);
  }
  return repaired;
}

}  // namespace cairn
