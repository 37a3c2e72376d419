#pragma once

#include "core/common/range_log.h"
#include "core/matching/beams.h"

namespace cairn::locate {

/// Reads a log's steps, and turns round those that the ranges contradict: some robots count reversing as going ahead.
class StepReader {
 public:
  explicit StepReader(const Rig& rig) : beams_(rig) {}

  /// The motion that led to a record, in the frame of the record before. Records are read in their order.
  Pose read(const RangeLog& log, size_t record);

 private:
  [[nodiscard]] double logRatioOfReversed(const std::vector<matching::Ray>& rays, const Pose& step) const;

  matching::Beams beams_;
  /// The readings that later ones are compared with, and the logged motion since.
  std::vector<matching::Ray> rays_;
  Pose since_;
  double reversed_log_odds_ = -10;
};

}  // namespace cairn::locate
