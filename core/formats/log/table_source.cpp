#include "core/formats/log/table_source.h"

#include "core/formats/log/unit_check.h"

namespace cairn {
namespace {

const TableReader::Stems kDistanceStems = {"distance", "travel"};

constexpr size_t kReadingsToJudgeUnit = 20'000;
constexpr size_t kMostRowsWithoutPlace = 10'000;
// A pose this near in time is as good as one on either side.
constexpr double kNearPoseS = 0.5;

bool isMotion(const Heading& heading) {
  return PoseColumns::knows(heading) || isTimeHeading(heading) || isDistanceHeading(heading);
}

}  // namespace

Path rigFileFor(const Path& table) { return withoutPackedEnding(table).replace_extension(".rig.json"); }

bool isDistanceHeading(const Heading& heading) { return std::ranges::count(kDistanceStems, heading.stem) > 0; }

bool isLogHeading(const Heading& heading) { return isMotion(heading) || looksLikeSensor(heading); }

TableSource::TableSource(LineReader& lines, const LogOptions& options)
    : FileSource(lines, options), table_(lines, isLogHeading), unit_settled_(options.unit != LogOptions::Unit::kAuto) {
  const bool vouched_for =
      !options.layout.empty() || !options.columns.empty() || std::ranges::count_if(table_.headings(), isLogHeading) > 1;
  if (table_.headings().empty() || !(vouched_for || table_.isRegular())) {
    throw Error("{}: neither a ROS bag, a CARMEN log nor a table of range readings", lines.path().string());
  }
  if (!options.columns.empty()) table_.rename(options.columns);
  std::vector<size_t> free;
  for (size_t column = 0; column < table_.headings().size(); ++column) {
    const Heading& heading = table_.headings()[column];
    if (!isMotion(heading) && heading.stem != kSkippedStem) free.push_back(column);
  }
  sensors_ = findSensorColumns(table_, free, layout());
  findMotionColumns();
  for (NumberColumn& column : sensors_.columns) {
    if (table_.headings()[column.index].unit.empty()) column.scale = options.rangeScale();
  }
  if (!sensors_.note.empty()) notes_.push_back(sensors_.note);
  ranges_m_.resize(sensors_.columns.size());
  begin(sensors_.rig);
}

std::optional<Rig> TableSource::layout() const {
  if (!options_.layout.empty()) return orThrow(loadLayout(options_.layout));
  const Path beside = rigFileFor(lines_.path());
  return isPresent(beside) ? std::optional(orThrow(loadLayout(beside.string()))) : std::nullopt;
}

void TableSource::findMotionColumns() {
  time_ = findTime(table_);
  if (!time_ && std::ranges::any_of(table_.headings(), isTimeHeading)) {
    notes_.emplace_back("the time column does not hold numbers, and is left out");
  }
  if (options_.replacesOdometry()) return;
  if (!options_.pose_file.empty()) {
    if (!time_) table_.failInHeader("the poses are joined by time, and this table has no time column (--columns)");
    if (!pose_table_.emplace(PoseTable::read(lines_.path(), options_)).has_headings) course_.emplace();
  } else if (const PoseColumns poses(table_); poses.hasPosition()) {
    poses_ = poses;
    if (!poses.hasHeading()) course_.emplace();
  } else {
    distance_ = table_.find(kDistanceStems, Quantity::kLength);
  }
  if (course_) notes_.emplace_back("there is no heading column: the robot is taken to face the way it moves");
}

void TableSource::readRanges() {
  for (size_t i = 0; i < ranges_m_.size(); ++i) {
    const double range_m = table_.number(sensors_.columns[i]);
    ranges_m_[i] = range_m < sensors_.nearest_m ? kNoReading : static_cast<float>(range_m);
  }
  if (unit_settled_) return;
  first_readings_m_.insert(first_readings_m_.end(), ranges_m_.begin(), ranges_m_.end());
  if (first_readings_m_.size() >= kReadingsToJudgeUnit) questionUnit();
}

// A distance is carried as x.
std::optional<Pose> TableSource::readPlace(double time_s) {
  if (poses_) return poses_->read(table_);
  if (distance_) {
    const double distance_m = table_.number(*distance_);
    return std::isfinite(distance_m) ? std::optional(Pose{{distance_m, 0}, 0}) : std::nullopt;
  }
  if (!pose_table_ || !std::isfinite(time_s)) return std::nullopt;
  const auto& poses = pose_table_->poses;
  if (time_s < poses.front().time_s - kNearPoseS || time_s > poses.back().time_s + kNearPoseS) ++rows_beyond_poses_;
  return poseAmong(poses, time_s);
}

void TableSource::place(std::span<const float> ranges_m, const Pose& pose, double time_s) {
  if (distance_) return append(ranges_m, {.distance_m = pose.position.x_m, .time_s = time_s});
  append(ranges_m, {.pose = course_ ? course_->through(pose.position) : pose, .time_s = time_s});
}

void TableSource::placeWaiting(const Pose& next) {
  const std::vector<Waiting> rows = std::exchange(waiting_, {});
  for (size_t i = 0; i < rows.size(); ++i) {
    const double share = static_cast<double>(i + 1) / static_cast<double>(rows.size() + 1);
    place(rows[i].ranges_m, poseBetween(last_place_.value_or(next), next, share), rows[i].time_s);
  }
  rows_without_place_ += rows.size();
  last_place_ = next;
}

bool TableSource::readRecord() {
  if (!table_.next()) return false;
  readRanges();
  double time_s = time_ ? table_.number(*time_) : kNoTime;
  // A log has times only if its first record has one.
  if (time_ && empty() && !std::isfinite(time_s)) time_s = time_->scale.of(table_.firstNumber(time_->index));
  if (!poses_ && !distance_ && !pose_table_) {
    append(ranges_m_, {.time_s = time_s});
  } else if (const auto pose = readPlace(time_s)) {
    placeWaiting(*pose);
    place(ranges_m_, *pose, time_s);
  } else {
    waiting_.push_back({ranges_m_, time_s});
    if (waiting_.size() > kMostRowsWithoutPlace) {
      lines_.fail(fmt::format("the odometry has been empty for {} rows; give a step (--step) or a speed (--speed)",
                              kMostRowsWithoutPlace));
    }
  }
  return true;
}

void TableSource::finish() {
  if (!unit_settled_) questionUnit();
  if (last_place_) placeWaiting(*last_place_);
  if (!waiting_.empty()) table_.failInHeader("the odometry is empty; give a step (--step) or a speed (--speed)");
  if (rows_without_place_ > 0) {
    notes_.push_back(
        fmt::format("{} rows lack odometry, and are placed between their neighbours", rows_without_place_));
  }
  if (!pose_table_ || rows_beyond_poses_ == 0) return;
  const std::string beyond = fmt::format("{} of {} rows lie outside the times of {}, which run from {} to {} s",
                                         rows_beyond_poses_, log().size(), pose_table_->path.filename().string(),
                                         pose_table_->poses.front().time_s, pose_table_->poses.back().time_s);
  if (2 * rows_beyond_poses_ > log().size()) {
    throw Error("{}: {}. Are both on one clock, and in the units stated?", lines_.path().string(), beyond);
  }
  notes_.push_back(beyond + "; they get its first or last pose");
}

void TableSource::questionUnit() {
  unit_settled_ = true;
  if (const auto doubt = doubtUnit(std::exchange(first_readings_m_, {}), sensors_.rig)) {
    table_.failInHeader(*doubt + ". State their unit in the header, as in range_90deg [mm], or with --unit");
  }
}

}  // namespace cairn
