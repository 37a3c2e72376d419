#include "core/formats/log/pose_columns.h"

#include <algorithm>

#include "core/formats/ros/transform.h"

namespace cairn {
namespace {

const TableReader::Stems kXStems = {"x", "pos_x", "pose_x", "odom_x", "tx"};
const TableReader::Stems kYStems = {"y", "pos_y", "pose_y", "odom_y", "ty"};
const TableReader::Stems kAngleStems = {"heading", "yaw", "theta", "pose_theta", "odom_theta", "odom_yaw"};
const TableReader::Stems kQuaternionStems = {"qx", "qy", "qz", "qw"};
const TableReader::Stems kClockStems = {"time", "timestamp", "time_stamp", "stamp", "t"};

bool isAmong(const Heading& heading, TableReader::Stems stems) { return std::ranges::count(stems, heading.stem) > 0; }

}  // namespace

std::optional<PoseColumns::Part> PoseColumns::partIn(const Heading& heading) {
  if (isAmong(heading, kXStems)) return Part::kX;
  if (isAmong(heading, kYStems)) return Part::kY;
  if (isAmong(heading, kAngleStems)) return Part::kAngle;
  const auto* axis = std::ranges::find(kQuaternionStems, heading.stem);
  if (axis == kQuaternionStems.end()) return std::nullopt;
  return static_cast<Part>(static_cast<int>(Part::kQx) + (axis - kQuaternionStems.begin()));
}

PoseColumns::PoseColumns(const TableReader& table)
    : x_(table.find(kXStems, Quantity::kLength)), y_(table.find(kYStems, Quantity::kLength)) {
  if (!hasPosition()) return;
  std::ranges::transform(kQuaternionStems, quaternion_.begin(),
                         [&](std::string_view stem) { return table.find({stem}); });
  const auto angle = table.find(kAngleStems);
  // Beside a quaternion, an angle that does not state its unit need not be asked about.
  if (angle && !(hasHeading() && table.headings()[*angle].unit.empty())) {
    heading_ = table.asNumbers(*angle, Quantity::kAngle);
  }
}

std::optional<Pose> PoseColumns::read(TableReader& table) const {
  if (!x_ || !y_) return std::nullopt;
  Pose pose{{table.number(*x_), table.number(*y_)}, heading_ ? table.number(*heading_) : 0};
  if (!heading_ && hasHeading()) {
    const auto part = [&](size_t i) { return quaternion_[i] ? table.number({*quaternion_[i]}) : 0; };
    pose.heading_rad = ros::Transform{{}, {part(0), part(1), part(2), part(3)}}.flat().heading_rad;
  }
  if (!std::isfinite(pose.position.x_m + pose.position.y_m + pose.heading_rad)) return std::nullopt;
  return Pose{pose.position, wrapped(pose.heading_rad)};
}

// Seconds since 1970 stay below 1e11 for three thousand years, and milliseconds passed it in 1973.
Scale scaleOfClock(double time) { return {1, time > 1e17 ? 1e9 : time > 1e14 ? 1e6 : time > 1e11 ? 1e3 : 1}; }

bool isTimeHeading(const Heading& heading) { return isAmong(heading, kClockStems) || heading.stem == kRosStampStem; }

std::optional<NumberColumn> findTime(const TableReader& table) {
  // When a message was made says more than when it arrived, unless its sender left that out.
  auto column = table.find({kRosStampStem});
  if (!column || !(table.firstNumber(*column) > 0)) column = table.find(kClockStems);
  // Clock times such as 12:30:05 are no use for playing the log, and no reason to refuse it.
  if (!column || !table.holdsNumbers(*column)) return std::nullopt;
  if (table.headings()[*column].unit.empty()) return NumberColumn{*column, scaleOfClock(table.firstNumber(*column))};
  return table.asNumbers(*column, Quantity::kTime);
}

}  // namespace cairn
