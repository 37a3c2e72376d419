#include "core/formats/log/log_file.h"

#include <map>

#include "core/common/text.h"
#include "core/common/write_guard.h"
#include "core/formats/bag/bag.h"
#include "core/formats/bag/bag_files.h"
#include "core/formats/bag/bag_log.h"
#include "core/formats/log/carmen_source.h"
#include "core/formats/log/table_source.h"
#include "core/formats/text/other_file.h"

namespace cairn {
namespace {

constexpr size_t kRecordsBetweenReports = 512;

std::unique_ptr<FileSource> sourceFor(LineReader& lines, const LogOptions& options) {
  const auto first_lines = lines.preview();
  if (first_lines.empty()) {
    throw Error("{}: the file is {}", lines.path().string(),
                lines.isCutShort() ? "cut short before its first line" : "empty");
  }
  if (const auto kind = otherKindOf(first_lines)) {
    throw Error("{}: this is no range log, but {}", lines.path().string(), *kind);
  }
  if (CarmenSource::recognises(first_lines)) return std::make_unique<CarmenSource>(lines, options);
  return openTable(lines, options);
}

Rig namedByBearing(Rig rig) {
  std::map<std::string, int> seen;
  for (Sensor& sensor : rig.sensors) {
    sensor.name = nameForBearing(sensor.mount.heading_rad);
    if (const int count = ++seen[sensor.name]; count > 1) sensor.name += fmt::format("_{}", count);
  }
  return rig;
}

LoadedLog readText(const Path& path, const LogOptions& options, const Progress& progress) {
  LineReader lines(path);
  const auto source = sourceFor(lines, options);
  std::optional<size_t> cut_at_line;
  size_t count = 0;
  try {
    while (source->readOn()) {
      if (++count % kRecordsBetweenReports == 0) progress.report(lines.shareRead());
    }
    if (lines.isCutShort()) cut_at_line = lines.number() + 1;
  } catch (const DamagedLine&) {
    if (!lines.isUnfinished() || count == 0) throw;
    cut_at_line = lines.number();
  }
  LoadedLog loaded = source->finish(progress);
  if (cut_at_line) {
    loaded.notes.push_back(fmt::format("the file is cut short in line {}; the {} records before it are loaded",
                                       *cut_at_line, loaded.log.size()));
  }
  return loaded;
}

LoadedLog readWhole(const Path& path, const LogOptions& options, const Progress& progress) {
  if (const Path file = logFileIn(path); !isBag(file)) return readText(file, options, progress);
  return orThrow(guarded([&] { return bag::readRun(path, options, progress); }).map_error([&](const Error& error) {
    return bag::naming(path, error);
  }));
}

void keepRecords(LoadedLog& loaded, std::string_view records) {
  const size_t colon = records.find(':');
  const auto bound = [&](std::string_view text, size_t if_left_out) {
    const auto number = trimmed(text).empty() ? static_cast<double>(if_left_out) : toNumber(trimmed(text));
    if (colon == std::string_view::npos || !number || *number < 0 || *number != std::floor(*number)) {
      throw Error("the records {} must be given as A:B, with whole numbers from 0", excerpt(records));
    }
    if (*number > static_cast<double>(loaded.log.size())) {
      throw Error("the records {} reach past the end: there are {}", excerpt(records), loaded.log.size());
    }
    return static_cast<size_t>(*number);
  };
  const size_t first = bound(records.substr(0, colon), 0);
  const size_t end = bound(records.substr(colon + 1), loaded.log.size());
  if (first >= end) throw Error("the records {} are none: A must be below B", excerpt(records));
  loaded.log = loaded.log.cut(first, end);
  std::erase_if(loaded.map_poses, [&](const MapPose& placed) { return placed.record < first || placed.record >= end; });
  for (MapPose& placed : loaded.map_poses) placed.record -= first;
}

}  // namespace

Result<LoadedLog> loadLog(const Path& path, const LogOptions& options, const Progress& progress) {
  return guarded([&] {
    const LogOptions valid = orThrow(options.resolved());
    LoadedLog loaded = readWhole(path, valid, progress);
    if (!valid.records.empty()) orThrow(guarded([&] { keepRecords(loaded, valid.records); }), path.string());
    return loaded;
  });
}

Path logFileIn(const Path& path) { return isPresent(path / "ranges.csv") ? path / "ranges.csv" : path; }

std::string nameOfLog(const Path& path) {
  const Path meant = absolutePath(bag::bagMeantBy(path));
  return (meant.filename() == "ranges.csv" ? meant.parent_path() : meant).filename().string();
}

Table toTable(const RangeLog& log) {
  const bool timed = !log.timesS().empty();
  std::vector<std::string> columns = {"distance_m"};
  if (log.hasPoses()) columns = {"x_m", "y_m", "heading_deg"};
  if (timed) columns.insert(columns.begin(), "time_s");
  for (const Sensor& sensor : namedByBearing(log.rig()).sensors) columns.push_back(sensor.name);
  return {columns, log.size(), [log, timed](size_t record) {
            Table::Row row;
            if (timed) row.emplace_back(log.timesS()[record]);
            const Pose pose = log.pose(record);
            row.emplace_back(pose.position.x_m);
            if (log.hasPoses()) row.insert(row.end(), {pose.position.y_m, rounded(degrees(pose.heading_rad), 12)});
            for (const float range_m : log.rangesM(record)) row.emplace_back(spelledOut(range_m));
            return row;
          }};
}

Result<void> saveLog(const RangeLog& log, const Path& path) {
  return guarded([&] {
    for (const Path& file : {path, rigFileFor(path)}) WriteGuard::admit(file);
    orThrow(writeFile(path, toCsv(toTable(log))));
    orThrow(saveLayout(namedByBearing(log.rig()), rigFileFor(path)));
  });
}

}  // namespace cairn
