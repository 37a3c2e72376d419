#include "core/formats/log/motion_columns.h"

namespace cairn {
namespace {

const TableReader::Stems kDistanceStems = {"distance", "travel"};
// A pose file's first or last pose will do for a row so near in time.
constexpr double kNearPoseS = 0.5;

}  // namespace

bool isDistanceHeading(const Heading& heading) { return std::ranges::count(kDistanceStems, heading.stem) > 0; }

bool isMotionHeading(const Heading& heading) {
  return PoseColumns::knows(heading) || isTimeHeading(heading) || isDistanceHeading(heading);
}

MotionColumns::MotionColumns(TableReader& table, const LogOptions& options, Rows rows)
    : table_(table), time_(findTime(table)) {
  const auto seconds = table.find({kStampSecondsStem});
  if (seconds && table.firstNumber(*seconds) > 0) {
    time_ = NumberColumn{*seconds};
    nanoseconds_ = table.find({kStampNanosecondsStem});
  }
  if (options.replacesOdometry()) return;
  if (!options.pose_file.empty()) {
    if (!time_) table.failInHeader("the poses are joined by time, and this table has no time column (--columns)");
    if (!pose_table_.emplace(PoseTable::read(table.path(), options)).has_headings) course_.emplace();
  } else if (const PoseColumns poses(table); poses.hasPosition() && (rows == Rows::kRecords || poses.hasHeading())) {
    poses_ = poses;
    if (!poses.hasHeading()) course_.emplace();
  } else if (rows == Rows::kRecords) {
    distance_ = table.find(kDistanceStems, Quantity::kLength);
  }
}

OdometryKind MotionColumns::kind() const {
  if (distance_) return OdometryKind::kDistances;
  return poses_ || pose_table_ ? OdometryKind::kPoses : OdometryKind::kNone;
}

std::optional<size_t> MotionColumns::placeColumn() const {
  if (distance_) return distance_->index;
  return poses_ ? poses_->xColumn() : std::nullopt;
}

std::optional<Pose> MotionColumns::joinedPose(double time_s) {
  const PoseTrack& track = pose_table_->track;
  if (!std::isfinite(time_s)) return std::nullopt;
  const double within_s = std::clamp(time_s, track.firstTimeS(), track.lastTimeS());
  if (std::abs(within_s - time_s) <= kNearPoseS) return track.at(within_s);
  ++rows_beyond_poses_;
  return std::nullopt;
}

Stamp MotionColumns::read() {
  Stamp stamp{.time_s = time_ ? table_.number(*time_) : kNoTime};
  // A log has times only if its first record has one.
  if (rows_++ == 0 && time_ && !std::isfinite(stamp.time_s)) {
    stamp.time_s = time_->scale.of(table_.firstNumber(time_->index));
  }
  if (nanoseconds_) stamp.time_s += table_.number({*nanoseconds_}) / 1e9;
  if (poses_) {
    stamp.pose = poses_->read(table_);
  } else if (pose_table_) {
    stamp.pose = joinedPose(stamp.time_s);
  } else if (const double distance_m = distance_ ? table_.number(*distance_) : kNoTime; std::isfinite(distance_m)) {
    stamp.pose = Pose{{distance_m, 0}, 0};
  }
  if (course_ && stamp.pose) stamp.pose = course_->through(stamp.pose->position);
  return stamp;
}

void MotionColumns::finish(std::vector<std::string>& notes) const {
  if (const auto skipped = table_.skippedLinesNote()) notes.push_back(*skipped);
  if (!time_ && std::ranges::any_of(table_.headings(), isTimeHeading)) {
    notes.emplace_back("the time column does not hold numbers, and is left out");
  }
  if (course_) notes.emplace_back("there is no heading column: the robot is taken to face the way it moves");
  if (!pose_table_ || 2 * rows_beyond_poses_ <= rows_) return;
  throw Error(
      "{}: {} of {} rows lie outside the times of {}, which run from {} to {} s. Are both on one clock, and in the "
      "units "
      "stated?",
      table_.path().string(), rows_beyond_poses_, rows_, pose_table_->path.filename().string(),
      pose_table_->track.firstTimeS(), pose_table_->track.lastTimeS());
}

}  // namespace cairn
