#include "core/formats/table_reader.h"

#include <QByteArrayView>
#include <algorithm>
#include <cmath>

#include "core/common/table.h"
#include "core/common/text.h"
#include "core/formats/numbers.h"

namespace cairn {
namespace {

constexpr size_t kSampledRows = 50;
constexpr size_t kLongestRowBytes = size_t{1} << 20;

bool meansMissing(std::string_view cell) {
  const std::string word = lowered(cell);
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "none" ||
         word == "-";
}

bool hasDecimalMark(std::string_view cell, char mark) {
  return cell.find(mark) != std::string_view::npos && parseNumber<double>(cell, mark).has_value();
}

bool mayGroupThousands(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

// Zero if the cell does not settle it. Semicolons separate cells where the comma is taken by the numbers.
char decimalMarkOf(std::string_view cell, char separator) {
  if (hasDecimalMark(cell, '.')) return '.';
  return hasDecimalMark(cell, ',') && (separator == ';' || !mayGroupThousands(cell)) ? ',' : '\0';
}

}  // namespace

TableReader::TableReader(LineReader& lines, const KnownHeading& is_known) : lines_(lines) {
  const auto first_lines = lines_.preview();
  dialect_ = TableDialect::detect(first_lines, is_known);
  const auto rows = std::span(first_lines).subspan(dialect_.lines_before_rows);
  sampleRows(rows.first(std::min(rows.size(), kSampledRows)));
  while (lines_.number() < dialect_.lines_before_rows && lines_.next()) continue;
}

void TableReader::sampleRows(std::span<const std::string_view> rows) {
  holds_numbers_.resize(headings().size());
  int points_over_commas = 0;
  for (const std::string_view row : rows) {
    splitRow(row, dialect_.separator, cells_);
    for (size_t column = 0; column < std::min(cells_.size(), headings().size()); ++column) {
      const std::string_view cell = trimmed(cells_[column]);
      if (parseNumber<double>(cell) || parseNumber<double>(cell, ',')) holds_numbers_[column] = true;
      const char mark = decimalMarkOf(cell, dialect_.separator);
      if (mark != 0) points_over_commas += mark == '.' ? 1 : -1;
    }
  }
  if (points_over_commas != 0) decimal_mark_ = points_over_commas > 0 ? '.' : ',';
}

std::optional<size_t> TableReader::find(Stems stems) const {
  for (const std::string_view stem : stems) {
    const auto found = std::ranges::find(headings(), stem, &Heading::stem);
    if (found == headings().end()) continue;
    const auto again = std::ranges::find(found + 1, headings().end(), stem, &Heading::stem);
    if (again != headings().end()) {
      failInHeader(fmt::format("{} and {} name the same thing; keep one", excerpt(found->text), excerpt(again->text)));
    }
    return found - headings().begin();
  }
  return std::nullopt;
}

std::optional<NumberColumn> TableReader::find(Stems stems, Quantity quantity) const {
  const auto column = find(stems);
  return column ? std::optional(asNumbers(*column, quantity)) : std::nullopt;
}

NumberColumn TableReader::asNumbers(size_t column, Quantity quantity) const {
  const Heading& heading = headings()[column];
  if (heading.unit.empty() && quantity != Quantity::kAngle) return {column};
  if (const auto scale = scaleOf(heading.unit, quantity)) return {column, *scale};
  if (heading.unit.empty()) {
    failInHeader(fmt::format("{0} may be in degrees or radians; name it {1}_deg or {1}_rad", excerpt(heading.text),
                             heading.stem));
  }
  failInHeader(fmt::format("{} is not a unit that suits the column {}", excerpt(heading.unit), excerpt(heading.text)));
}

// A quoted cell may hold line ends.
void TableReader::splitLines() {
  if (splitRow(lines_.line(), dialect_.separator, cells_)) return;
  const size_t first_line = lines_.number();
  long_row_ = lines_.line();
  while (long_row_.size() < kLongestRowBytes && lines_.next()) {
    long_row_.append("\n").append(lines_.line());
    if (lines_.line().find('"') != std::string_view::npos && splitRow(long_row_, dialect_.separator, cells_)) return;
  }
  throw Error("{}: line {}: a quote is opened and never closed", lines_.path().string(), first_line);
}

bool TableReader::next() {
  const size_t width = headings().size();
  while (lines_.next()) {
    splitLines();
    while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
    if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
    if (cells_.size() == width) return true;
    if (cells_.front().starts_with('#')) continue;
    lines_.fail(fmt::format("has {} cells, where the table has {} columns", cells_.size(), width));
  }
  return false;
}

std::string TableReader::text(size_t column) const {
  const std::string_view cell = fromSpreadsheet(cells_[column]);
  if (!QByteArrayView(cell.data(), std::ssize(cell)).isValidUtf8()) {
    fail(column, "the text is not UTF-8; save the file as CSV in UTF-8");
  }
  const bool quoted = cells_[column].data() != lines_.line().data() && cells_[column].data() != long_row_.data() &&
                      *(cells_[column].data() - 1) == '"';
  std::string text;
  for (size_t i = 0; i < cell.size(); i += quoted && cell[i] == '"' ? 2 : 1) text += cell[i];
  return text;
}

double TableReader::number(const NumberColumn& column) {
  const auto number = decimal_mark_ != 0 ? parseNumber<double>(cells_[column.index], decimal_mark_) : std::nullopt;
  return column.scale.of(number ? *number : unusualNumber(column.index));
}

double TableReader::unusualNumber(size_t column) {
  const std::string_view cell = trimmed(cells_[column]);
  if (meansMissing(cell)) return std::nan("");
  if (decimal_mark_ == 0) decimal_mark_ = decimalMarkOf(cell, dialect_.separator);
  if (const auto number = parseNumber<double>(cell, decimal_mark_ != 0 ? decimal_mark_ : '.')) return *number;
  if (hasDecimalMark(cell, ',') || hasDecimalMark(cell, '.')) {
    fail(column, excerpt(cell) +
                     " may have a decimal mark or a thousands separator; save the table with one kind "
                     "of decimal mark and no thousands separators");
  }
  fail(column, excerpt(cell) + " is not a number");
}

double TableReader::required(const NumberColumn& column) {
  const double value = number(column);
  if (!std::isfinite(value)) fail(column.index, "a number is needed here");
  return value;
}

void TableReader::failInHeader(std::string_view cause) const {
  if (!hasHeader()) throw Error("{}: {}", lines_.path().string(), cause);
  throw Error("{}: line {}: {}", lines_.path().string(), dialect_.lines_before_rows, cause);
}

void TableReader::fail(size_t column, std::string_view cause) const {
  lines_.fail(fmt::format("column {}: {}", excerpt(headings()[column].text), cause));
}

}  // namespace cairn
