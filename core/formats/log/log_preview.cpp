#include "core/formats/log/log_preview.h"

#include "core/formats/bag/bag.h"
#include "core/formats/log/beam_table.h"
#include "core/formats/log/carmen_source.h"
#include "core/formats/log/log_file.h"
#include "core/formats/log/motion_columns.h"
#include "core/formats/log/scan_table.h"
#include "core/formats/log/sensor_columns.h"
#include "core/formats/log/table_source.h"
#include "core/formats/text/written_numbers.h"

namespace cairn {
namespace {

using Role = ColumnUse::Role;

constexpr size_t kPreviewedRows = 30;
constexpr size_t kPreviewedNumbers = 50'000;

Role roleOf(const Heading& heading) {
  if (isTimeHeading(heading)) return Role::kTime;
  if (isDistanceHeading(heading)) return Role::kDistance;
  if (isBeamAngleHeading(heading)) return Role::kBeamAngle;
  if (const auto part = PoseColumns::partIn(heading)) {
    constexpr std::array kRoles = {Role::kX, Role::kY, Role::kHeading, Role::kQx, Role::kQy, Role::kQz, Role::kQw};
    return kRoles.at(static_cast<size_t>(*part));
  }
  return looksLikeSensor(heading) ? Role::kRange : Role::kSkipped;
}

TablePreview previewTable(LineReader& lines, bool holds_ranges) {
  TableReader table(lines, isLogHeading);
  if (table.headings().empty()) throw Error("{}: there is no table of numbers in it", lines.path().string());
  TablePreview preview;
  table.skipStatusLines();
  preview.holds_scans = holdsScans(table, false);
  const bool holds_beams = holdsBeams(table);
  const bool guess_ranges =
      holds_ranges && !preview.holds_scans && !holds_beams && std::ranges::none_of(table.headings(), looksLikeSensor);
  for (size_t column = 0; column < table.headings().size(); ++column) {
    const Heading& heading = table.headings()[column];
    preview.titles.push_back(heading.text);
    ColumnUse use{roleOf(heading), heading.stem, heading.unit};
    if (holds_beams ? isBeamRangeHeading(heading)
                    : use.role == Role::kSkipped && guess_ranges && table.holdsNumbers(column)) {
      use = {Role::kRange, std::string(kRangeStem), heading.unit};
    }
    preview.uses.push_back(use);
  }
  preview.numbers.resize(preview.titles.size());
  // A damaged row ends the preview; loading the log says what is wrong with it.
  std::ignore = guarded([&] {
    const size_t most_rows = std::max(kPreviewedRows, kPreviewedNumbers / preview.titles.size());
    for (size_t row = 0; row < most_rows && table.next(); ++row) {
      if (row < kPreviewedRows) preview.rows.emplace_back();
      for (size_t column = 0; column < preview.titles.size(); ++column) {
        if (row < kPreviewedRows) preview.rows.back().emplace_back(table.cell(column));
        const double number = parseWritten(table.cell(column)).value_or(std::nan(""));
        preview.numbers[column].push_back(std::isfinite(number) ? number : std::nan(""));
      }
    }
  });
  return preview;
}

}  // namespace

ColumnUse ColumnUse::of(std::string_view heading) {
  const Heading parsed = Heading::parse(heading);
  return {roleOf(parsed), parsed.stem, parsed.unit};
}

ColumnUse ColumnUse::of(Role role) {
  constexpr std::array<std::string_view, 12> kUsual = {kSkippedStem, kRangeStem,  "time", "x",  "y",  "heading_deg",
                                                       "distance",   "angle_deg", "qx",   "qy", "qz", "qw"};
  return of(kUsual.at(static_cast<size_t>(role)));
}

std::string ColumnUse::heading() const {
  if (stem.empty()) return std::string(kSkippedStem);
  std::string text = unit.empty() ? stem : fmt::format("{}[{}]", stem, unit);
  // Both have a meaning in a list of headings.
  std::ranges::replace(text, ',', '.');
  std::ranges::replace(text, '*', '_');
  return text;
}

Result<LogPreview> previewLog(const Path& path, const Progress& progress) {
  return guarded([&]() -> LogPreview {
    const Path file = logFileIn(path);
    if (isBag(file)) {
      std::vector<ros::Topic> topics = orThrow(bagTopics(file, progress));
      std::erase_if(topics, [](const ros::Topic& topic) {
        const bool is_cloud = topic.kind() == ros::Kind::kPointCloud || topic.kind() == ros::Kind::kPointCloud2;
        return !topic.holdsRanges() && !topic.holdsPoses() && !is_cloud;
      });
      ros::sortNaturally(topics);
      return BagPreview{topics};
    }
    LineReader lines(file);
    if (CarmenSource::recognises(lines.preview())) return CarmenPreview();
    return previewTable(lines, true);
  });
}

Result<TablePreview> previewPoses(const Path& path) {
  return guarded([&] {
    LineReader lines(path);
    return previewTable(lines, false);
  });
}

}  // namespace cairn
