#pragma once

#include "core/common/range_log.h"
#include "core/common/table.h"

namespace cairn {

/// What a log holds, and what is suspect in it.
struct LogSurvey {
  double none_share = 0;
  /// How the sensor says "no echo": a steady value past its reach, or a largest reading that is too common to be
  /// real. Infinite if there is neither.
  float no_echo_m = std::numeric_limits<float>::infinity();
  double reversing_m = 0;
  std::vector<std::string> suspicions;
};

LogSurvey survey(const RangeLog& log);

/// Fails, saying what to supply, if the robot never moves.
[[nodiscard]] Result<void> checkMoves(const RangeLog& log);

/// `property,value` rows. `notes` are listed with what is suspect.
Table describe(const RangeLog& log, const LogSurvey& found, const std::vector<std::string>& notes);

}  // namespace cairn
