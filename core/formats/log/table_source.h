#pragma once

#include "core/formats/log/file_source.h"
#include "core/formats/log/pose_columns.h"
#include "core/formats/log/pose_table.h"
#include "core/formats/log/sensor_columns.h"

namespace cairn {

/// The file beside a table that describes its rig: run.rig.json for run.csv.
Path rigFileFor(const Path& table);

bool isDistanceHeading(const Heading& heading);
/// Whether a range log would know what to do with such a column.
bool isLogHeading(const Heading& heading);

/// A range log as a table: a row for each record, a column for each sensor.
class TableSource final : public FileSource {
 public:
  TableSource(LineReader& lines, const LogOptions& options);
  bool readRecord() override;
  void finish() override;

 private:
  struct Waiting {
    std::vector<float> ranges_m;
    double time_s;
  };

  [[nodiscard]] std::optional<Rig> layout() const;
  void findMotionColumns();
  void readRanges();
  std::optional<Pose> readPlace(double time_s);
  void place(std::span<const float> ranges_m, const Pose& pose, double time_s);
  void placeWaiting(const Pose& next);
  void questionUnit();

  TableReader table_;
  SensorColumns sensors_;
  std::optional<NumberColumn> time_;
  /// At most one of these three tells where the robot is.
  std::optional<PoseTable> pose_table_;
  std::optional<PoseColumns> poses_;
  std::optional<NumberColumn> distance_;
  /// For positions without headings.
  std::optional<Course> course_;

  /// Rows without a place wait for the next that has one.
  std::vector<Waiting> waiting_;
  std::optional<Pose> last_place_;
  size_t rows_without_place_ = 0;
  size_t rows_beyond_poses_ = 0;
  bool unit_settled_ = false;
  std::vector<float> first_readings_m_;
};

}  // namespace cairn
