#include "core/formats/text/table_dialect.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/common/result.h"
#include "core/common/text.h"
#include "core/formats/text/labelled_row.h"
#include "core/formats/text/written_numbers.h"

namespace cairn {
namespace {

// Where several fit equally well the earlier wins, as commas and blanks also occur within cells.
constexpr std::array kSeparators = {';', '\t', '|', ',', ' '};
constexpr size_t kMostTitleLines = 100;
constexpr auto kNowhere = std::string_view::npos;

size_t findClosingQuote(std::string_view row, size_t from) {
  size_t quote = row.find('"', from);
  while (quote != kNowhere && row.substr(quote).starts_with("\"\"")) quote = row.find('"', quote + 2);
  return quote;
}

std::vector<std::string_view> cellsOf(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  splitRow(line, separator, cells);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::vector<Heading> headingsOf(std::string_view line, char separator) {
  // NumPy and ROS write the header as a comment.
  if (line.starts_with("# ") || line.starts_with('%') ||
      (line.size() > 1 && line[0] == '#' && std::isalpha(static_cast<unsigned char>(line[1])) != 0)) {
    line.remove_prefix(1);
  }
  std::vector<std::string> texts;
  bool within_unit = false;
  for (const std::string_view cell : cellsOf(line, separator)) {
    if (texts.size() > kMostColumns) break;
    if (separator == ' ' && !texts.empty() && (within_unit || cell.starts_with('[') || cell.starts_with('('))) {
      texts.back().append(" ").append(cell);
    } else {
      texts.emplace_back(cell);
    }
    within_unit = cell.find_first_of("[(") != kNowhere && cell.find_first_of("])") == kNowhere;
  }
  std::vector<Heading> headings;
  std::ranges::transform(texts, std::back_inserter(headings), Heading::parse);
  return headings;
}

size_t countNumbers(std::string_view line, char separator) {
  return static_cast<size_t>(std::ranges::count_if(
      cellsOf(line, separator), [](std::string_view cell) { return parseWritten(cell).has_value(); }));
}

bool isRowOfNumbers(std::string_view line, char separator) {
  const auto cells = cellsOf(line, separator);
  const size_t filled = cells.size() - static_cast<size_t>(std::ranges::count(cells, std::string_view()));
  return (!line.starts_with('#') || startsWithSpreadsheetError(line)) && 2 * countNumbers(line, separator) > filled;
}

// As "time,1,2,3" does: it begins with a word where the next line has a number.
bool headsNumbers(std::span<const std::string_view> lines, char separator) {
  if (lines.size() < 2) return false;
  const auto own = cellsOf(lines[0], separator);
  const auto below = cellsOf(lines[1], separator);
  return own.size() == below.size() && !parseWritten(own[0]) && !meansMissing(own[0]) && parseWritten(below[0]);
}

std::optional<TableDialect> byKnownHeadings(std::span<const std::string_view> lines, const KnownHeading& is_known) {
  std::optional<TableDialect> best;
  std::ptrdiff_t most_known = 0;
  for (size_t index = 0; index < lines.size(); ++index) {
    // Rows of data end the search, which keeps it quick.
    if (best && most_known > 1 && countNumbers(lines[index], best->separator) > 2) break;
    for (const char separator : kSeparators) {
      if (lines[index].find(separator) == kNowhere && separator != ',') continue;
      // A row may hold a word that looks like a heading, such as the label "lap1".
      if (parseWritten(trimmed(lines[index].substr(0, lines[index].find(separator))))) break;
      if (isRowOfNumbers(lines[index], separator) && !headsNumbers(lines.subspan(index), separator)) break;
      auto headings = headingsOf(lines[index], separator);
      if (const auto known = std::ranges::count_if(headings, is_known); known > most_known) {
        most_known = known;
        best = {separator, index + 1, true, false, std::move(headings)};
      }
    }
  }
  return best;
}

// As pandas heads columns that have no names.
bool countsFromZero(const std::vector<std::string_view>& cells) {
  size_t expected = 0;
  return cells.size() > 3 && std::ranges::all_of(cells, [&](auto cell) { return cell == std::to_string(expected++); });
}

TableDialect byNumbers(std::span<const std::string_view> lines) {
  const auto totals = [&](char separator) {
    size_t total = 0;
    for (const std::string_view line : lines) total += countNumbers(line, separator);
    return total;
  };
  // Split at its commas, "1,5;2,5;3,5" also gives numbers, but fewer.
  const char separator = std::ranges::max(kSeparators, {}, totals);
  const bool mostly_numbers = std::ranges::any_of(lines, [&](auto line) { return isRowOfNumbers(line, separator); });
  const auto is_row = [&](std::string_view line) {
    return mostly_numbers ? isRowOfNumbers(line, separator) : countNumbers(line, separator) > 0;
  };
  std::map<size_t, size_t, std::greater<>> rows_of_width;
  for (const std::string_view line : lines) {
    if (is_row(line)) ++rows_of_width[cellsOf(line, separator).size()];
  }
  if (rows_of_width.empty()) return {separator, lines.size()};
  // A title may hold numbers too, but not as many as the rows.
  const size_t width = std::ranges::max_element(rows_of_width, {}, [](auto& entry) { return entry.second; })->first;
  std::vector<std::string_view> cells;
  auto row = std::ranges::find_if(lines, [&](std::string_view line) {
    splitRow(line, separator, cells);
    return 2 * cells.size() > width && is_row(line);
  });
  const bool numbered = row != lines.end() && countsFromZero(cells);
  TableDialect dialect{separator, static_cast<size_t>(row - lines.begin()) + (numbered ? 1 : 0)};
  if (!numbered && row != lines.begin()) dialect.headings = headingsOf(*(row - 1), separator);
  dialect.has_header = dialect.headings.size() == width;
  if (!dialect.has_header) {
    dialect.headings.clear();
    for (size_t column = 1; column <= width; ++column) dialect.headings.push_back({.text = std::to_string(column)});
  }
  return dialect;
}

// Instruments often put the units on a line of their own, below the names.
void takeUnitsBelow(TableDialect& dialect, std::span<const std::string_view> lines) {
  if (dialect.lines_before_rows >= lines.size()) return;
  std::vector<std::string> units;
  size_t known = 0;
  for (std::string_view cell : cellsOf(lines[dialect.lines_before_rows], dialect.separator)) {
    if (cell.size() >= 2 && (cell.starts_with('[') || cell.starts_with('('))) cell = cell.substr(1, cell.size() - 2);
    if (parseWritten(cell)) return;
    units.push_back(cell == "-" ? "" : lowered(cell));
    known += std::ranges::any_of(std::array{Quantity::kLength, Quantity::kAngle, Quantity::kTime},
                                 [&](Quantity quantity) { return scaleOf(units.back(), quantity).has_value(); });
  }
  if (known == 0 || units.size() > dialect.headings.size()) return;
  for (size_t i = 0; i < units.size(); ++i) {
    Heading& heading = dialect.headings[i];
    if (!units[i].empty()) heading.addUnit(units[i]);
  }
  ++dialect.lines_before_rows;
}

// `rostopic echo -p` begins each row with the message's arrival in nanoseconds.
void takeRosArrival(std::vector<Heading>& headings) {
  if (headings.size() > 1 && headings[0].text == "time" && headings[1].text.starts_with("field"))
    headings[0].unit = "ns";
}

}  // namespace

TableDialect TableDialect::detect(std::span<const std::string_view> first_lines, const KnownHeading& is_known) {
  const auto lines = first_lines.first(std::min(first_lines.size(), kMostTitleLines));
  if (auto labels = labelsOf(lines); !labels.empty()) return {.is_labelled = true, .headings = std::move(labels)};
  auto known = byKnownHeadings(lines, is_known);
  TableDialect plain = byNumbers(lines);
  // A title may mention a word that we know, as in "run at time 3". Rows that do not fit it show that.
  const bool is_title = known && std::ranges::count_if(known->headings, is_known) == 1 &&
                        plain.headings.size() > known->headings.size() &&
                        known->lines_before_rows <= plain.lines_before_rows;
  if (!known || is_title) return plain;
  takeUnitsBelow(*known, lines);
  takeRosArrival(known->headings);
  return std::move(*known);
}

bool splitRow(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const bool by_blanks = separator == ' ';
  if (by_blanks) row = trimmed(row);
  const auto is_separator = [=](char c) { return c == separator || (by_blanks && c == '\t'); };
  const auto is_padding = [=](char c) { return c == ' ' || (c == '\t' && separator != '\t'); };
  for (size_t at = 0;; ++at) {
    while (at < row.size() && is_padding(row[at])) ++at;
    const size_t start = at;
    const bool quoted = at < row.size() && row[at] == '"';
    if (quoted) at = findClosingQuote(row, at + 1);
    if (at == kNowhere) return false;
    const size_t closing = at;
    while (at < row.size() && !is_separator(row[at])) ++at;
    size_t end = at;
    while (end > start && is_padding(row[end - 1])) --end;
    const size_t quotes = quoted && end == closing + 1 ? 1 : 0;
    cells.emplace_back(row.data() + start + quotes, end - start - 2 * quotes);
    if (at == row.size()) return true;
  }
}

}  // namespace cairn
