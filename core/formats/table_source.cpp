#include "core/formats/table_source.h"

#include "core/common/statistics.h"
#include "core/formats/sensor_columns.h"

namespace cairn {
namespace {

const TableReader::Stems kX = {"x"};
const TableReader::Stems kY = {"y"};
const TableReader::Stems kHeading = {"heading", "yaw", "theta"};
const TableReader::Stems kDistance = {"distance", "travel"};
const TableReader::Stems kTime = {"time", "timestamp", "t"};

constexpr size_t kReadingsToJudgeUnit = 20'000;
constexpr double kImplausibleRangeM = 25;

bool isMotion(const Heading& heading) {
  return std::ranges::any_of(std::array{kX, kY, kHeading, kDistance, kTime},
                             [&](TableReader::Stems stems) { return std::ranges::count(stems, heading.stem) > 0; });
}

}  // namespace

Path rigFileFor(const Path& table) {
  const bool packed = table.extension() == ".gz" || table.extension() == ".bz2";
  return (packed ? Path(table).replace_extension() : Path(table)).replace_extension(".rig.json");
}

TableSource::TableSource(LineReader& lines, const LogOptions& options)
    : FileSource(lines, options),
      table_(lines, [](const Heading& heading) { return isMotion(heading) || looksLikeSensor(heading); }) {
  if (table_.headings().empty()) {
    throw Error("{}: neither a CARMEN log nor a table of range readings", lines.path().string());
  }
  std::vector<size_t> free;
  for (size_t column = 0; column < table_.headings().size(); ++column) {
    if (!isMotion(table_.headings()[column])) free.push_back(column);
  }
  findMotionColumns();
  SensorColumns found = findSensorColumns(table_, free, layout());
  sensors_ = std::move(found.columns);
  ranges_m_.resize(sensors_.size());
  begin(std::move(found.rig));
}

std::optional<Rig> TableSource::layout() const {
  if (!options_.layout.empty()) return orThrow(loadLayout(options_.layout));
  const Path beside = rigFileFor(lines_.path());
  return isPresent(beside) ? std::optional(orThrow(loadLayout(beside.string()))) : std::nullopt;
}

void TableSource::findMotionColumns() {
  // Clock times such as 12:30:05 are no use for playing the log, and no reason to refuse it.
  if (const auto time = table_.find(kTime); time && table_.holdsNumbers(*time)) {
    time_ = table_.asNumbers(*time, Quantity::kTime);
  }
  if (options_.replacesOdometry()) return;
  x_ = table_.find(kX, Quantity::kLength);
  y_ = table_.find(kY, Quantity::kLength);
  if (x_ && y_) heading_ = table_.find(kHeading, Quantity::kAngle);
  if (!heading_) distance_ = table_.find(kDistance, Quantity::kLength);
  if (x_ && y_ && !heading_)
    notes_.emplace_back("there is no heading column: the robot is taken to face the way it moves");
}

Stamp TableSource::readStamp() {
  Stamp stamp;
  if (time_) stamp.time_s = table_.number(*time_);
  if (x_ && y_) {
    const Point position{table_.required(*x_), table_.required(*y_)};
    if (heading_) {
      stamp.pose = {position, wrapped(table_.required(*heading_))};
      return stamp;
    }
    Pose course = course_.value_or(Pose{position, 0});
    if (const Point step = position - course.position; length(step) >= Odometer::kJitterM) {
      course = {position, directionOf(step)};
    }
    course_ = course;
    stamp.pose = {position, course.heading_rad};
  } else if (distance_) {
    stamp.distance_m = table_.required(*distance_);
  }
  return stamp;
}

bool TableSource::readRecord() {
  if (!table_.next()) {
    questionUnit();
    return false;
  }
  for (size_t i = 0; i < sensors_.size(); ++i) ranges_m_[i] = static_cast<float>(table_.number(sensors_[i]));
  if (first_readings_m_.size() < kReadingsToJudgeUnit) {
    std::ranges::copy_if(ranges_m_, std::back_inserter(first_readings_m_),
                         [](float range_m) { return range_m > 0 && std::isfinite(range_m); });
    if (first_readings_m_.size() >= kReadingsToJudgeUnit) questionUnit();
  }
  append(ranges_m_, readStamp());
  return true;
}

// Millimetres read as metres would all lie past the reach, and give a flat curve instead of an error.
void TableSource::questionUnit() {
  const double near_m = quantile(first_readings_m_, 0.1);
  if (near_m > std::min(kImplausibleRangeM, 2 * log().rig().reach_m)) {
    table_.failInHeader(
        fmt::format("nine in ten readings are {:g} m or more. If they are in another unit, state it "
                    "in the header, as in range_90deg [mm]",
                    near_m));
  }
}

}  // namespace cairn
