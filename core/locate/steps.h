#pragma once

#include "core/common/range_log.h"

namespace cairn::locate {

/// The motion that led to a record, in the frame of the record before; none where odometry was reset.
inline Pose stepTo(const RangeLog& log, size_t record) {
  if (record == 0 || log.motions()[record] == Motion::kJump) return {};
  return log.pose(record - 1).toInner(log.pose(record));
}

/// A turn shows new things as travel does, so it counts as the arc at this radius.
inline double progressOf(const Pose& step) {
  constexpr double kTurnRadiusM = 0.6;
  return std::hypot(length(step.position), kTurnRadiusM * step.heading_rad);
}

}  // namespace cairn::locate
