#pragma once

#include <string>
#include <vector>

#include "core/common/geometry.h"

// What mapping finds and what a person answers, in terms of records, so that it holds however the plan is redrawn.
namespace cairn::mapping {

struct RunRecord {
  size_t run = 0;
  size_t record = 0;

  bool operator==(const RunRecord&) const = default;
};

/// The robot was found to be back, at `to`, where it had been at `from`.
struct Closure {
  RunRecord from;
  RunRecord to;

  bool operator==(const Closure&) const = default;
};

/// Two points that are one, each in the robot's frame at a record.
struct Tie {
  RunRecord from;
  Point from_point;
  RunRecord to;
  Point to_point;

  bool operator==(const Tie&) const = default;
};

/// What a person said about a doubtful plan.
struct Corrections {
  std::vector<Tie> ties;
  /// The stretches around the two ends of each are different places.
  std::vector<Closure> struck;

  bool operator==(const Corrections&) const = default;
};

/// A stretch of a run around which the plan may be bent or folded.
struct Doubt {
  enum class Cause { kConflict, kStrain, kDrift };

  size_t run = 0;
  size_t first_record = 0;
  size_t last_record = 0;
  Cause cause = Cause::kConflict;

  /// The stretch and the cause, for the user.
  [[nodiscard]] std::string text(const std::string& run_name, size_t first_record_in_file = 0) const;
  bool operator==(const Doubt&) const = default;
};

}  // namespace cairn::mapping
