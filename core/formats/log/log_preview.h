#pragma once

#include <variant>

#include "core/common/files.h"
#include "core/common/progress.h"
#include "core/formats/ros/topics.h"

namespace cairn {

/// What one column of a table holds, as a heading says it.
struct ColumnUse {
  enum class Role { kSkipped, kRange, kTime, kX, kY, kHeading, kDistance, kBeamAngle, kQx, kQy, kQz, kQw };

  Role role = Role::kSkipped;
  std::string stem;
  /// Empty if none is stated.
  std::string unit;

  static ColumnUse of(std::string_view heading);
  /// With that role's usual name, and a unit where one must be stated.
  static ColumnUse of(Role role);
  /// As LogOptions::columns lists it.
  [[nodiscard]] std::string heading() const;
  bool operator==(const ColumnUse&) const = default;
};

struct TablePreview {
  /// As the file has them; the columns' numbers if it has none.
  std::vector<std::string> titles;
  /// How each column is read unless the user says otherwise.
  std::vector<ColumnUse> uses;
  /// The first rows, as they are written.
  std::vector<std::vector<std::string>> rows;
  /// For each column, its numbers in many more rows; NaN where there is none.
  std::vector<std::vector<double>> numbers;
  /// Each row is a ROS LaserScan, which explains itself.
  bool holds_scans = false;
};

struct CarmenPreview {};

struct BagPreview {
  /// Those that a run can be made of.
  std::vector<ros::Topic> topics;
};

using LogPreview = std::variant<TablePreview, CarmenPreview, BagPreview>;

/// What a user needs to see in order to say how a log is to be read.
[[nodiscard]] Result<LogPreview> previewLog(const Path& path, const Progress& progress = {});
/// Of the table that holds a log's poses.
[[nodiscard]] Result<TablePreview> previewPoses(const Path& path);

}  // namespace cairn
