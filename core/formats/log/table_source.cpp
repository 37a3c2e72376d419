#include "core/formats/log/table_source.h"

#include "core/formats/log/beam_table.h"
#include "core/formats/log/motion_columns.h"
#include "core/formats/log/rounds.h"
#include "core/formats/log/scan_table.h"
#include "core/formats/log/sensor_columns.h"

namespace cairn {
namespace {

constexpr size_t kFewestRowsOfMessages = 6;

std::optional<Rig> layoutOfTable(const Path& table, const LogOptions& options) {
  if (!options.layout.empty()) return orThrow(loadLayout(options.layout));
  const Path beside = rigFileFor(table);
  return isPresent(beside) ? std::optional(orThrow(loadLayout(beside.string()))) : std::nullopt;
}

std::vector<size_t> freeColumns(const TableReader& table) {
  std::vector<size_t> free;
  for (size_t column = 0; column < table.headings().size(); ++column) {
    const Heading& heading = table.headings()[column];
    if (!isMotionHeading(heading) && heading.stem != kSkippedStem) free.push_back(column);
  }
  return free;
}

/// A column for each sensor. A row is a record, or else one message, with the other cells empty.
class SensorTable final : public FileSource {
 public:
  SensorTable(LineReader& lines, const LogOptions& options, TableReader table, const std::optional<Rig>& layout)
      : FileSource(lines, options),
        table_(std::move(table)),
        sensors_(findSensorColumns(table_, freeColumns(table_), layout)),
        motion_(table_, options) {
    for (NumberColumn& column : sensors_.columns) {
      if (table_.headings()[column.index].unit.empty()) column.scale = options.rangeScale();
    }
    ranges_m_.resize(sensors_.columns.size());
    if (holdsMessages()) {
      rounds_.emplace(ranges_m_.size());
      notes_.emplace_back("each row holds one message; a record is one round of the sensors");
    }
    begin(sensors_.rig, motion_.kind());
  }

  bool readOn() override {
    if (!table_.next()) return false;
    table_.readNumbers(sensors_.columns, ranges_m_);
    rounds_ ? takeMessage(*rounds_, motion_.read()) : append(ranges_m_, motion_.read());
    return true;
  }

 private:
  // Either odometry and readings never share a row, or the sensors take turns.
  [[nodiscard]] bool holdsMessages() const {
    const auto place = motion_.placeColumn();
    size_t with_readings = 0;
    size_t with_place = 0;
    size_t with_both = 0;
    size_t turns = 0;
    bool one_at_a_time = true;
    std::vector<size_t> last_filled;
    for (const std::vector<bool>& row : table_.firstFilledCells()) {
      std::vector<size_t> filled;
      for (const NumberColumn& column : sensors_.columns) {
        if (row[column.index]) filled.push_back(column.index);
      }
      const bool placed = place && row[*place];
      with_place += placed ? 1 : 0;
      if (filled.empty()) continue;
      ++with_readings;
      with_both += placed ? 1 : 0;
      one_at_a_time = one_at_a_time && filled.size() == 1;
      turns += filled != last_filled ? 1 : 0;
      last_filled = std::move(filled);
    }
    if (with_readings < kFewestRowsOfMessages) return false;
    return (with_place > 1 && 10 * with_both < with_readings && 2 * with_both < with_place) ||
           (one_at_a_time && 3 * turns > with_readings);
  }

  void takeMessage(Rounds& rounds, const Stamp& stamp) {
    const auto is_filled = [&](size_t sensor) { return !table_.cell(sensors_.columns[sensor].index).empty(); };
    for (size_t sensor = 0; sensor < ranges_m_.size(); ++sensor) {
      if (is_filled(sensor) && rounds.hasSpoken(sensor)) closeRound(rounds);
    }
    for (size_t sensor = 0; sensor < ranges_m_.size(); ++sensor) {
      if (!is_filled(sensor)) continue;
      rounds.take(sensor, ranges_m_[sensor], stamp.time_s);
      round_stamp_ = stamp;
    }
    if (rounds.isComplete()) closeRound(rounds);
    if (!stamp.pose) return;
    // A pose that follows the open round's last reading must also follow its record.
    rounds.isBegun() ? later_poses_.push_back(stamp) : pass(stamp);
  }

  void closeRound(Rounds& rounds) {
    const auto is_earlier = [&](const Stamp& stamp) { return !(stamp.time_s > round_stamp_.time_s); };
    const auto later = std::ranges::find_if_not(later_poses_, is_earlier);
    std::for_each(later_poses_.begin(), later, [&](const Stamp& stamp) { pass(stamp); });
    append(rounds.close(), round_stamp_);
    std::for_each(later, later_poses_.end(), [&](const Stamp& stamp) { pass(stamp); });
    later_poses_.clear();
  }

  void flush() override {
    if (rounds_ && rounds_->isBegun()) closeRound(*rounds_);
    motion_.finish(notes_);
  }

  TableReader table_;
  SensorColumns sensors_;
  MotionColumns motion_;
  std::optional<Rounds> rounds_;
  Stamp round_stamp_;
  std::vector<Stamp> later_poses_;
};

}  // namespace

Path rigFileFor(const Path& table) { return withoutPackedEnding(table).replace_extension(".rig.json"); }

bool isLogHeading(const Heading& heading) {
  return isMotionHeading(heading) || looksLikeSensor(heading) || isBeamAngleHeading(heading) || isScanHeading(heading);
}

std::unique_ptr<FileSource> openTable(LineReader& lines, const LogOptions& options) {
  TableReader table(lines, isLogHeading);
  const bool vouched_for =
      !options.layout.empty() || !options.columns.empty() || std::ranges::count_if(table.headings(), isLogHeading) > 1;
  if (table.headings().empty() || !(vouched_for || table.isRegular())) {
    throw Error("{}: neither a ROS bag, a CARMEN log nor a table of range readings", lines.path().string());
  }
  if (!options.columns.empty()) table.rename(options.columns);
  table.skipStatusLines();
  const std::optional<Rig> layout = layoutOfTable(lines.path(), options);
  if (holdsScans(table, layout.has_value())) return openScanTable(lines, options, std::move(table), layout);
  if (!layout && holdsBeams(table)) return openBeamTable(lines, options, std::move(table));
  return std::make_unique<SensorTable>(lines, options, std::move(table), layout);
}

}  // namespace cairn
