#pragma once

#include "core/formats/log/log_builder.h"
#include "core/formats/log/pose_columns.h"
#include "core/formats/log/pose_table.h"

namespace cairn {

bool isDistanceHeading(const Heading& heading);
bool isMotionHeading(const Heading& heading);

/// When and where each row of a table was taken, by its own columns or by a pose file. Throws Error.
class MotionColumns {
 public:
  /// In a table of single beams, a distance is a range, and x and y without a heading are the echo's.
  enum class Rows { kRecords, kBeams };

  /// `table` must outlive this.
  MotionColumns(TableReader& table, const LogOptions& options, Rows rows = Rows::kRecords);

  [[nodiscard]] OdometryKind kind() const;
  /// The table's own column that is filled wherever it has odometry.
  [[nodiscard]] std::optional<size_t> placeColumn() const;
  /// Of the table's present row.
  Stamp read();
  /// After the last row: what the user should know about the table.
  void finish(std::vector<std::string>& notes) const;

 private:
  std::optional<Pose> joinedPose(double time_s);

  TableReader& table_;
  std::optional<NumberColumn> time_;
  /// Where a time is split into seconds and nanoseconds.
  std::optional<size_t> nanoseconds_;
  /// At most one of these three tells where the robot is.
  std::optional<PoseTable> pose_table_;
  std::optional<PoseColumns> poses_;
  std::optional<NumberColumn> distance_;
  /// For positions without headings.
  std::optional<Course> course_;
  size_t rows_ = 0;
  size_t rows_beyond_poses_ = 0;
};

}  // namespace cairn
