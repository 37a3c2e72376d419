#pragma once

#include "core/common/progress.h"
#include "core/route/route.h"
#include "core/route/settings.h"

namespace cairn::range {
struct Method;
}

namespace cairn::route {

/// A name for the place where the robot was at a record.
struct RecordMark {
  std::string name;
  size_t record = 0;
};

/// Builds a route from whatever the drive holds: ranges, panoramas, stereo landmarks.
[[nodiscard]] Result<Route> teach(const Drive& drive, const Settings& settings = {},
                                  const std::vector<RecordMark>& marks = {}, const Progress& progress = {});

/// The same with tuned range landmarks. `settings.landmark_threshold` multiplies the robust detector's threshold.
[[nodiscard]] Result<Route> teachWith(const range::Method& landmarks, const Drive& drive, const Settings& settings = {},
                                      const std::vector<RecordMark>& marks = {}, const Progress& progress = {});

}  // namespace cairn::route
