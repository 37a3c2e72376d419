#include "core/formats/table_dialect.h"

#include <algorithm>
#include <array>

#include "core/common/text.h"
#include "core/formats/numbers.h"

namespace cairn {
namespace {

// Where several fit equally well the earlier wins, as commas and blanks also occur within cells.
constexpr std::array kSeparators = {';', '\t', '|', ',', ' '};
constexpr size_t kMostTitleLines = 60;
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
  std::vector<Heading> headings;
  for (const std::string_view cell : cellsOf(line, separator)) {
    if (separator == ' ' && !headings.empty() && (cell.starts_with('[') || cell.starts_with('('))) {
      headings.back() = Heading::parse(headings.back().text + " " + std::string(cell));
    } else {
      headings.push_back(Heading::parse(cell));
    }
  }
  return headings;
}

size_t countNumbers(std::string_view line, char separator) {
  return static_cast<size_t>(std::ranges::count_if(cellsOf(line, separator), [](std::string_view cell) {
    return parseNumber<double>(cell) || parseNumber<double>(cell, ',');
  }));
}

std::optional<TableDialect> byKnownHeadings(std::span<const std::string_view> lines, const KnownHeading& is_known) {
  std::optional<TableDialect> best;
  std::ptrdiff_t most_known = 0;
  for (size_t index = 0; index < lines.size(); ++index) {
    for (const char separator : kSeparators) {
      if (lines[index].find(separator) == kNowhere && separator != ',') continue;
      // Rows of data end the search, which keeps it quick.
      if (best && separator == best->separator && countNumbers(lines[index], separator) > 2) return best;
      auto headings = headingsOf(lines[index], separator);
      if (const auto known = std::ranges::count_if(headings, is_known); known > most_known) {
        most_known = known;
        best = {separator, index + 1, true, std::move(headings)};
      }
    }
  }
  return best;
}

TableDialect byNumbers(std::span<const std::string_view> lines) {
  TableDialect dialect;
  const auto totals = [&](char separator) {
    size_t total = 0;
    for (const std::string_view line : lines) total += countNumbers(line, separator);
    return total;
  };
  // Split at its commas, "1,5;2,5;3,5" also gives numbers, but fewer.
  dialect.separator = std::ranges::max(kSeparators, {}, totals);
  const auto first_row = std::ranges::find_if(lines, [&](std::string_view line) {
    return 2 * countNumbers(line, dialect.separator) > cellsOf(line, dialect.separator).size();
  });
  dialect.lines_before_rows = static_cast<size_t>(first_row - lines.begin());
  if (first_row == lines.end()) return dialect;
  const size_t width = cellsOf(*first_row, dialect.separator).size();
  if (first_row != lines.begin()) dialect.headings = headingsOf(*(first_row - 1), dialect.separator);
  dialect.has_header = dialect.headings.size() == width;
  if (!dialect.has_header) {
    dialect.headings.clear();
    for (size_t column = 1; column <= width; ++column) dialect.headings.push_back({.text = std::to_string(column)});
  }
  return dialect;
}

}  // namespace

TableDialect TableDialect::detect(std::span<const std::string_view> first_lines, const KnownHeading& is_known) {
  const auto lines = first_lines.first(std::min(first_lines.size(), kMostTitleLines));
  auto known = byKnownHeadings(lines, is_known);
  return known ? std::move(*known) : byNumbers(lines);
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
