#pragma once

#include <algorithm>

#include "core/common/geometry.h"

namespace cairn {

struct TimedPose {
  double time_s = 0;
  Pose pose;
};

/// At `share` of the way, turning the shorter way round.
inline Pose poseBetween(const Pose& from, const Pose& to, double share) {
  return {from.position + share * (to.position - from.position),
          wrapped(from.heading_rad + share * wrapped(to.heading_rad - from.heading_rad))};
}

/// The pose at a time, among TimedPoses that ascend in time and are not none. Beyond them it is the first or last.
template <class Poses>
Pose poseAmong(const Poses& poses, double time_s) {
  const auto after = std::ranges::lower_bound(poses, time_s, {}, &TimedPose::time_s);
  if (after == poses.end()) return poses.back().pose;
  if (after == poses.begin() || after->time_s == time_s) return after->pose;
  const TimedPose& before = *std::prev(after);
  return poseBetween(before.pose, after->pose, (time_s - before.time_s) / (after->time_s - before.time_s));
}

}  // namespace cairn
