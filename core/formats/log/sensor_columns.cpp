#include "core/formats/log/sensor_columns.h"

#include <algorithm>
#include <map>

#include "core/common/text.h"

namespace cairn {
namespace {

using Columns = std::vector<size_t>;

Columns byName(const TableReader& table, const Rig& rig) {
  std::map<std::string, size_t> by_stem;
  for (size_t column = 0; column < table.headings().size(); ++column) {
    const std::string& stem = table.headings()[column].stem;
    // PlotJuggler adds the message's field, as in /sonar_left/range.
    if (constexpr std::string_view kField = "_range"; stem.ends_with(kField)) {
      by_stem.emplace(stem.substr(0, stem.size() - kField.size()), column);
    }
    by_stem[stem] = column;
  }
  Columns columns;
  for (const Sensor& sensor : rig.sensors) {
    const auto found = by_stem.extract(Heading::parse(sensor.name).stem);
    if (found.empty()) return {};
    columns.push_back(found.mapped());
  }
  // Spare columns of the same kind mean that the layout is for another robot, or counts from another number.
  const auto first = numberedName(table.headings()[columns.front()]);
  for (const auto& [stem, column] : by_stem) {
    const auto spare = numberedName(table.headings()[column]);
    if (first && spare && spare->family == first->family) return {};
  }
  return columns;
}

Columns byBearing(const TableReader& table, const Columns& stated, const Rig& rig) {
  std::vector<std::pair<size_t, double>> left;
  for (const size_t column : stated) left.emplace_back(column, bearingIn(table.headings()[column]).value_or(0));
  Columns columns;
  for (const Sensor& sensor : rig.sensors) {
    const auto apart = [&](const auto& named) { return std::abs(wrapped(named.second - sensor.mount.heading_rad)); };
    const auto found = std::ranges::min_element(left, {}, apart);
    if (found == left.end() || apart(*found) > radians(0.5)) {
      table.failInHeader(fmt::format("the layout {} has a sensor at {:g} degrees, and no column is named for it",
                                     rig.name, degrees(sensor.mount.heading_rad)));
    }
    columns.push_back(found->first);
    left.erase(found);
  }
  return columns;
}

Columns byNumber(const TableReader& table, const Columns& free, size_t count) {
  std::map<std::string, std::map<double, size_t>> families;
  for (const size_t column : free) {
    if (const auto name = numberedName(table.headings()[column])) families[name->family][name->number] = column;
  }
  std::erase_if(families, [&](const auto& family) { return family.second.size() != count; });
  Columns columns;
  if (families.size() != 1) return columns;
  for (const auto& [number, column] : families.begin()->second) columns.push_back(column);
  return columns;
}

Columns forLayout(const TableReader& table, Columns free, const Columns& stated, const Rig& rig) {
  if (Columns named = byName(table, rig); !named.empty()) return named;
  if (!stated.empty()) return byBearing(table, stated, rig);
  if (Columns numbered = byNumber(table, free, rig.sensors.size()); !numbered.empty()) return numbered;
  const auto is_range = [&](size_t column) { return table.headings()[column].stem == kRangeStem; };
  const bool some_named = std::ranges::any_of(free, is_range);
  std::erase_if(free, [&](size_t column) {
    return some_named ? !looksLikeSensor(table.headings()[column]) : !table.holdsNumbers(column);
  });
  if (free.size() != rig.sensors.size()) {
    table.failInHeader(
        fmt::format("the layout {} has {} sensors, and the table has {} columns that could be readings. Say what each "
                    "column holds (--columns time_s,range*{},skip)",
                    rig.name, rig.sensors.size(), free.size(), rig.sensors.size()));
  }
  return free;
}

[[noreturn]] void failForWantOfBearings(const TableReader& table) {
  const std::vector<Heading>& headings = table.headings();
  std::string found;
  const bool names_no_sensor = std::ranges::none_of(headings, looksLikeSensor);
  if (names_no_sensor && !table.hasHeader()) {
    found = fmt::format("this is a table of {} columns without a header; say what each holds (--columns). ",
                        headings.size());
  } else if (names_no_sensor) {
    std::vector<std::string> titles;
    for (size_t i = 0; i < std::min<size_t>(headings.size(), 6); ++i) titles.push_back(excerpt(headings[i].text));
    found = fmt::format("this is a table of {}{}, and no column is named as a range reading. ", joined(titles),
                        headings.size() > titles.size() ? " and more" : "");
  }
  table.failInHeader(fmt::format(
      "{} does not say where its sensors point. Name their columns like range_90deg, or give a layout (--layout): a "
      "layout file, or one of {}",
      found.empty() ? "the log" : found + "If it is a range log, it", joined(builtInLayouts())));
}

// In the order of their bearings, so that the order of the columns does not matter.
Rig rigFromNames(const TableReader& table, Columns& stated) {
  if (stated.empty()) failForWantOfBearings(table);
  const auto key = [&](size_t column) {
    return std::pair(bearingIn(table.headings()[column]).value_or(0), table.headings()[column].stem);
  };
  std::vector<std::pair<std::pair<double, std::string>, size_t>> sorted;
  for (const size_t column : stated) sorted.emplace_back(key(column), column);
  std::ranges::sort(sorted);
  Rig rig;
  for (size_t i = 0; i < sorted.size(); ++i) {
    if (i > 0 && sorted[i].first == sorted[i - 1].first) {
      table.failInHeader(fmt::format("two columns are named {0}. If both sensors look that way, name one {0}_2",
                                     sorted[i].first.second));
    }
    stated[i] = sorted[i].second;
    rig.sensors.push_back({sorted[i].first.second, {{}, sorted[i].first.first}});
  }
  return rig;
}

}  // namespace

std::optional<NumberedName> numberedName(const Heading& heading) {
  const size_t last_letter = heading.stem.find_last_not_of("0123456789");
  if (last_letter == std::string::npos) return std::nullopt;
  const auto number = toNumber(heading.stem.substr(last_letter + 1));
  return number ? std::optional<NumberedName>({heading.stem.substr(0, last_letter + 1), *number}) : std::nullopt;
}

std::optional<double> bearingIn(const Heading& heading) {
  const auto words = splitAt(heading.stem, "_");
  if (words.size() < 2 || words[0] != "range") return std::nullopt;
  std::string number = words[1];
  std::ranges::replace(number, ',', '.');
  const size_t unit = std::min(number.find("deg"), number.find("°"));
  if (unit == std::string::npos || (words.size() > 2 && !toNumber(words[2]))) return std::nullopt;
  const auto bearing_deg = toNumber(number.substr(0, unit));
  return bearing_deg ? std::optional(wrapped(radians(*bearing_deg))) : std::nullopt;
}

bool looksLikeSensor(const Heading& heading) {
  const auto numbered = numberedName(heading);
  return heading.stem == kRangeStem || bearingIn(heading) ||
         (numbered && std::ranges::all_of(numbered->family, [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; }));
}

SensorColumns findSensorColumns(const TableReader& table, const Columns& free, const std::optional<Rig>& layout) {
  Columns columns;
  std::ranges::copy_if(free, std::back_inserter(columns),
                       [&](size_t column) { return bearingIn(table.headings()[column]).has_value(); });
  if (columns.size() > kMostSensors) table.failInHeader(fmt::format("more than the limit of {} sensors", kMostSensors));
  SensorColumns found{layout ? *layout : rigFromNames(table, columns)};
  // Left out in silence, it would be a sensor lost.
  for (const size_t column : free) {
    const Heading& heading = table.headings()[column];
    const bool meant = heading.stem == kRangeStem ||
                       (heading.stem.starts_with("range_") && heading.stem.find_first_of("+-0123456789") == 6);
    if (!layout && meant && !bearingIn(heading)) {
      table.failInHeader(fmt::format("{} states no bearing; name it like range_90deg", excerpt(heading.text)));
    }
  }
  if (layout) columns = forLayout(table, free, columns, *layout);
  for (const size_t column : columns) found.columns.push_back(table.asNumbers(column, Quantity::kLength));
  return found;
}

}  // namespace cairn
