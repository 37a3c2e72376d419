#pragma once

#include "core/formats/log/log_file.h"

// Poses for a laser's records from its scans alone.
namespace cairn {

struct ScanPoses {
  std::vector<Pose> poses;
  /// Counts the scans that fitted nothing seen before.
  size_t lost = 0;
  /// Counts those, and the ones whose walls left a direction open.
  size_t unconstrained = 0;
};

/// Of records `first` up to but without `end`. `guesses` is empty, or holds a rough pose for each.
ScanPoses posesFromScans(const RangeLog& log, size_t first, size_t end, std::span<const Pose> guesses,
                         const Progress& progress);

/// For a laser without odometry. False, with the log unchanged, if the scans cannot be followed.
bool placeByScans(LoadedLog& loaded, const Progress& progress);

/// Places a laser's log by its scans if they show a drive while the odometry stands still.
void repairStuckOdometry(LoadedLog& loaded, const Progress& progress);

}  // namespace cairn
