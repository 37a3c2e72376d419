#pragma once

#include "core/formats/log/log_options.h"
#include "core/formats/omni/teaching.h"
#include "core/route/teach.h"
#include "core/stereo/rig.h"

namespace cairn::route {

/// Where a drive lies on disk.
struct DriveFiles {
  /// A range log, a recording's folder or its ranges.csv, or for a robot with cameras only, a table of pictures.
  Path log;
  LogOptions options;
  /// Tables of pictures that were taken on the drive. If there are none, those of the recording are taken.
  std::vector<Path> pictures;
  /// Needed for pairs, unless a calibration.json lies beside their table.
  std::optional<stereo::StereoRig> rig;
  /// The pictures of a single camera are unwrapped already.
  bool gives_panoramas = false;
  /// Or they are an ordinary camera's, which looks ahead.
  bool looks_ahead = false;
  /// For pictures whose cameras nothing else describes: those of the route that the drive is held against.
  Cameras taught;
};

struct LoadedDrive {
  Drive drive;
  /// From a recording's marks.csv.
  std::vector<RecordMark> marks;
  /// What the user should know about how it was read.
  std::vector<std::string> notes;
};

[[nodiscard]] Result<LoadedDrive> loadDrive(const DriveFiles& files, const Progress& progress = {});
/// For a range log that has been read already.
[[nodiscard]] Result<LoadedDrive> loadDrive(const DriveFiles& files, const RangeLog& log,
                                            const Progress& progress = {});

}  // namespace cairn::route
