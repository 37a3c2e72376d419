#include "core/formats/log/scan_table.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/common/text.h"
#include "core/formats/log/motion_columns.h"
#include "core/formats/log/sensor_columns.h"
#include "core/formats/ros/sensing.h"
#include "core/formats/text/numbers.h"
#include "core/formats/text/written_numbers.h"

namespace cairn {
namespace {

constexpr size_t kScansToFindBeams = 25;

// Tools put the topic's name before a field's.
bool endsWithField(std::string_view stem, std::string_view field) {
  return stem.ends_with(field) && (stem.size() == field.size() || stem[stem.size() - field.size() - 1] == '_');
}

std::optional<size_t> fieldColumn(const TableReader& table, std::string_view field) {
  const auto found = std::ranges::find_if(table.headings(),
                                          [&](const Heading& heading) { return endsWithField(heading.stem, field); });
  return found == table.headings().end() ? std::nullopt : std::optional<size_t>(found - table.headings().begin());
}

std::optional<size_t> listColumn(const TableReader& table) {
  const auto column = fieldColumn(table, "ranges");
  return column && !table.holdsNumbers(*column) ? column : std::nullopt;
}

/// The columns of an array such as ranges0, ranges1, in the order of their numbers.
std::vector<NumberColumn> arrayColumns(const TableReader& table, std::string_view field) {
  std::map<double, size_t> by_number;
  for (size_t column = 0; column < table.headings().size(); ++column) {
    const auto name = numberedName(table.headings()[column]);
    const auto end = name ? name->family.find_last_not_of("_.") : std::string::npos;
    if (end != std::string::npos && endsWithField(name->family.substr(0, end + 1), field))
      by_number[name->number] = column;
  }
  std::vector<NumberColumn> columns;
  for (const auto& [number, column] : by_number) columns.push_back({column});
  return columns;
}

class ScanTable final : public FileSource {
 public:
  ScanTable(LineReader& lines, const LogOptions& options, TableReader table, std::optional<Rig> layout)
      : FileSource(lines, options),
        table_(std::move(table)),
        motion_(table_, options),
        layout_(std::move(layout)),
        list_(listColumn(table_)),
        beams_(arrayColumns(table_, "ranges")),
        first_angle_(fieldColumn(table_, "angle_min")),
        last_angle_(fieldColumn(table_, "angle_max")),
        step_(fieldColumn(table_, "angle_increment")),
        least_(fieldColumn(table_, "range_min")),
        most_(fieldColumn(table_, "range_max")),
        frame_(fieldColumn(table_, "frame_id")) {
    if (!layout_ && (!first_angle_ || !step_)) {
      table_.failInHeader(
          "the ranges stand in one cell, and no columns angle_min and angle_increment say where they "
          "point; give a layout (--layout)");
    }
    // `rostopic echo -p` heads its table for the first scan alone. The ranges end each row, or as many intensities do.
    const size_t intensities = arrayColumns(table_, "intensities").size();
    cells_per_beam_ = intensities == 0 ? 1 : 2;
    may_vary_ = !list_ && (intensities == 0 || intensities == beams_.size()) &&
                beams_.front().index + cells_per_beam_ * beams_.size() == table_.headings().size();
    if (may_vary_) table_.allowAnyWidthFrom(beams_.front().index + 1);
  }

  bool readOn() override {
    if (!table_.next()) return false;
    const Stamp stamp = motion_.read();
    if (!readScan()) {
      if (usual_) pass(stamp);
    } else if (usual_) {
      appendScan(scan_, stamp);
    } else {
      first_scans_.push_back(scan_);
      first_stamps_.push_back(stamp);
      if (first_scans_.size() == kScansToFindBeams) settle();
    }
    return true;
  }

 private:
  float field(std::optional<size_t> column) { return column ? static_cast<float>(table_.number({*column})) : 0; }

  // As Python, NumPy and JSON print them: (1.5, inf), array('f', [1.5, inf]), [1.5 inf] or [1.5, null].
  void readList(size_t column) {
    std::string_view list = table_.cell(column);
    if (const size_t open = list.find_last_of("[("); open != std::string_view::npos) {
      list = list.substr(open + 1, list.find_first_of("])", open) - open - 1);
    }
    scan_.ranges_m.clear();
    for (size_t at = 0, end = 0; at < list.size(); at = end + 1) {
      end = at;
      while (end < list.size() && static_cast<unsigned char>(list[end]) > ' ' && list[end] != ',' && list[end] != ';')
        ++end;
      const std::string_view word = list.substr(at, end - at);
      if (word.empty()) continue;
      const auto range = parseNumber<float>(word);
      if (word == "...") table_.fail(column, "the list was shortened when it was printed; export it at full length");
      if (!range && !meansMissing(word)) table_.fail(column, excerpt(word) + " is not a number");
      scan_.ranges_m.push_back(range.value_or(kNoReading));
    }
  }

  void readCells() {
    const size_t first = beams_.front().index;
    size_t end = table_.cellCount();
    while (may_vary_ && end > first && table_.cell(end - 1).empty()) --end;
    if (end == table_.headings().size()) {
      scan_.ranges_m.resize(beams_.size());
      return table_.readNumbers(beams_, scan_.ranges_m);
    }
    scan_.ranges_m.resize((end - first) / cells_per_beam_);
    const float steps = (field(last_angle_) - scan_.first_rad) / scan_.step_rad;
    if (lines_.isUnfinished() && !(last_angle_ && static_cast<float>(scan_.ranges_m.size()) > steps - 0.5F)) {
      lines_.fail("the row may be cut short");
    }
    for (size_t i = 0; i < scan_.ranges_m.size(); ++i) scan_.ranges_m[i] = field(first + i);
  }

  /// False for a row of another message or another laser.
  bool readScan() {
    scan_.first_rad = field(first_angle_);
    scan_.step_rad = field(step_);
    scan_.min_m = field(least_);
    scan_.max_m = field(most_);
    list_ ? readList(*list_) : readCells();
    const bool has_angles = std::isfinite(scan_.first_rad + scan_.step_rad);
    const auto is_empty = [](float range_m) { return std::isnan(range_m); };
    if (scan_.ranges_m.empty() || (!has_angles && std::ranges::all_of(scan_.ranges_m, is_empty))) return false;
    if (!has_angles) lines_.fail("the scan does not state its angles");
    ros::convertToMetres(scan_, scale_);
    if (!frame_) return true;
    if (first_scans_.empty() && !usual_) scan_.header.frame = table_.cell(*frame_);
    if (table_.cell(*frame_) == scan_.header.frame) return true;
    ++scans_of_others_;
    return false;
  }

  void settle() {
    const ros::LaserScan& usual = usual_.emplace(ros::usualScan(first_scans_));
    auto rig = layout_ ? Result<Rig>(*layout_) : guarded([&] { return ros::laserRig(usual, {}); });
    if (!rig) table_.failInHeader(rig.error().what());
    if (rig->sensors.size() != usual.ranges_m.size()) {
      table_.failInHeader(
          fmt::format("the layout has {} sensors, and a scan has {}", rig->sensors.size(), usual.ranges_m.size()));
    }
    if (!layout_ && options_.laser_mount.empty()) {
      rig->approximate = true;
      notes_.emplace_back(
          "the table does not say how the laser is mounted; it is taken to face forward (--laser-mount)");
    }
    ranges_m_.resize(usual.ranges_m.size());
    begin(*rig, motion_.kind());
    for (size_t i = 0; i < first_scans_.size(); ++i) appendScan(first_scans_[i], first_stamps_[i]);
  }

  void appendScan(const ros::LaserScan& scan, const Stamp& stamp) {
    if (!step_ && scan.ranges_m.size() != ranges_m_.size()) {
      lines_.fail(fmt::format("a scan has {} ranges, where the layout has {}", scan.ranges_m.size(), ranges_m_.size()));
    }
    ros::readLaser(scan, *usual_, ranges_m_);
    append(ranges_m_, stamp);
  }

  void flush() override {
    if (!usual_ && !first_scans_.empty()) settle();
    motion_.finish(notes_);
    if (scans_of_others_ == 0) return;
    notes_.push_back(fmt::format("{} scans are not in the frame {} of the first, and are left out", scans_of_others_,
                                 excerpt(scan_.header.frame)));
  }

  TableReader table_;
  MotionColumns motion_;
  std::optional<Rig> layout_;
  Scale scale_ = options_.rangeScale();
  std::optional<size_t> list_;
  std::vector<NumberColumn> beams_;
  std::optional<size_t> first_angle_, last_angle_, step_, least_, most_, frame_;
  size_t cells_per_beam_ = 1;
  bool may_vary_ = false;

  ros::LaserScan scan_;
  std::vector<ros::LaserScan> first_scans_;
  std::vector<Stamp> first_stamps_;
  std::optional<ros::LaserScan> usual_;
  size_t scans_of_others_ = 0;
};

}  // namespace

bool isScanHeading(const Heading& heading) {
  return std::ranges::any_of(std::array{"angle_min", "angle_increment", "range_min", "range_max", "ranges"},
                             [&](std::string_view field) { return endsWithField(heading.stem, field); });
}

bool holdsScans(const TableReader& table, bool has_layout) {
  return listColumn(table) || (!has_layout && fieldColumn(table, "angle_min") &&
                               fieldColumn(table, "angle_increment") && !arrayColumns(table, "ranges").empty());
}

std::unique_ptr<FileSource> openScanTable(LineReader& lines, const LogOptions& options, TableReader table,
                                          const std::optional<Rig>& layout) {
  return std::make_unique<ScanTable>(lines, options, std::move(table), layout);
}

}  // namespace cairn
