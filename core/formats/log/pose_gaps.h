#pragma once

#include "core/formats/log/log_file.h"
#include "core/formats/log/pose_track.h"

namespace cairn {

/// Records that came without odometry, and the poses known before and after them. At least one of those is known.
struct PoseGap {
  size_t first = 0;
  size_t end = 0;
  std::optional<TimedPose> from;
  std::optional<TimedPose> to;
};

/// Gives the records in the gaps their poses: between their neighbours if the gap is brief or straight, and by matching
/// scans if there is a laser. Readings whose place stays unknown become unknown.
void fillPoseGaps(LoadedLog& loaded, std::span<const PoseGap> gaps, const Progress& progress);

}  // namespace cairn
