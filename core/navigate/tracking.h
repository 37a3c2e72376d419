#pragma once

#include "core/common/progress.h"
#include "core/common/range_log.h"

namespace cairn::navigate {

/// Works out where the robot of a live run is, and publishes the answer. One thread feeds it; pilots and views read
/// it from any thread, so all of them have the same answer.
class Tracking {
 public:
  virtual ~Tracking() = default;

  /// Takes the records that are new. The log may be of a new run. It can be cancelled, and goes on at the next call.
  virtual void catchUp(const RangeLog& log, const Progress& progress = {}) = 0;
};

/// Whether an answer from the log's first `records` is too old to steer by.
inline bool isStale(const RangeLog& log, size_t records) {
  constexpr double kOldestS = 1;
  if (records == 0) return true;
  return records < log.timesS().size() && log.timesS().back() - log.timesS()[records - 1] > kOldestS;
}

}  // namespace cairn::navigate
