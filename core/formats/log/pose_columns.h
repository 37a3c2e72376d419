#pragma once

#include <array>

#include "core/common/geometry.h"
#include "core/formats/text/table_reader.h"

namespace cairn {

/// Where a table holds the robot's position and heading. The heading may be an angle or a quaternion. Throws Error.
class PoseColumns {
 public:
  enum class Part { kX, kY, kAngle, kQx, kQy, kQz, kQw };

  static std::optional<Part> partIn(const Heading& heading);
  static bool knows(const Heading& heading) { return partIn(heading).has_value(); }

  explicit PoseColumns(const TableReader& table);

  [[nodiscard]] bool hasPosition() const { return x_ && y_; }
  [[nodiscard]] std::optional<size_t> xColumn() const { return x_ ? std::optional(x_->index) : std::nullopt; }
  [[nodiscard]] bool hasHeading() const { return heading_ || (quaternion_[2] && quaternion_[3]); }

  /// Of the table's present row; nothing if one of its cells is empty. Without a heading column, the heading is 0.
  std::optional<Pose> read(TableReader& table) const;

 private:
  std::optional<NumberColumn> x_, y_, heading_;
  /// In the order x, y, z, w. A robot on a floor needs only the last two.
  std::array<std::optional<size_t>, 4> quaternion_;
};

/// For a time that states no unit: one since 1970 shows it by its size, and any other is in seconds.
Scale scaleOfClock(double time);
bool isTimeHeading(const Heading& heading);

/// Nothing if no column holds times as numbers. Times since 1970 need not state their unit.
std::optional<NumberColumn> findTime(const TableReader& table);

}  // namespace cairn
