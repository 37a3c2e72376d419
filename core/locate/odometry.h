#pragma once

#include "core/common/range_log.h"
#include "core/matching/beams.h"

namespace cairn::locate {

/// Reads a log's steps, and turns round those that the ranges contradict: some robots count reversing as going ahead.
/// That can only begin where the robot has all but stopped, and never on a robot that has once logged reversing.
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
  /// The longest of the recent steps, fading; and the travel since a step was much shorter than that.
  double usual_step_m_ = 0;
  double since_stop_m_ = 0;
  double backward_m_ = 0;
};

}  // namespace cairn::locate
