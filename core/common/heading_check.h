#pragma once

#include "core/common/range_log.h"

namespace cairn {

/// How a log's headings agree with the direction in which the robot travels.
struct HeadingVerdict {
  /// Set if they turn against it, as a compass's do: the true heading is this angle less the stated one.
  std::optional<double> clockwise_from_rad;
  /// They follow it in neither sense.
  bool unrelated = false;
  /// They follow it, but at a steady angle of more than 30 degrees.
  bool askew = false;
};

HeadingVerdict checkHeadings(const RangeLog& log);

}  // namespace cairn
