#include "core/formats/text/table_reader.h"

#include <QByteArrayView>
#include <algorithm>
#include <cmath>

#include "core/common/table.h"
#include "core/common/text.h"
#include "core/formats/text/labelled_row.h"
#include "core/formats/text/numbers.h"
#include "core/formats/text/written_numbers.h"

namespace cairn {
namespace {

constexpr size_t kSampledRows = 200;
constexpr size_t kLongestRowBytes = size_t{1} << 20;

// Zero if the cell does not settle it. Semicolons separate cells where the comma is taken by the numbers.
char decimalMarkOf(std::string_view cell, char separator) {
  if (hasDecimalMark(cell, '.')) return '.';
  return hasDecimalMark(cell, ',') && (separator == ';' || !mayGroupThousands(cell, ',')) ? ',' : '\0';
}

std::string unclearMark(std::string_view cell) {
  return excerpt(cell) +
         " may have a decimal mark or a thousands separator; save the table with one kind of decimal mark and no "
         "thousands separators";
}

// The last row, if it is labelled as a total and its numbers are indeed the sums of their columns. The label alone
// could be a name.
std::optional<size_t> findTotals(std::span<const std::string_view> rows, char separator) {
  while (!rows.empty() && rows.back().find_first_not_of(" \t,;") == std::string_view::npos)
    rows = rows.first(rows.size() - 1);
  std::vector<std::string_view> totals;
  if (rows.size() < 3 || !splitRow(rows.back(), separator, totals)) return std::nullopt;
  const auto is_label = [](std::string_view cell) {
    return lowered(cell).starts_with("sum") || lowered(cell).find("total") != std::string::npos;
  };
  if (std::ranges::none_of(totals, is_label)) return std::nullopt;
  std::vector<double> sums(totals.size());
  std::vector<std::string_view> cells;
  for (const std::string_view row : rows.first(rows.size() - 1)) {
    splitRow(row, separator, cells);
    for (size_t i = 0; i < std::min(cells.size(), sums.size()); ++i) sums[i] += parseWritten(cells[i]).value_or(0);
  }
  bool some_sum = false;
  for (size_t i = 0; i < sums.size(); ++i) {
    const auto total = parseWritten(totals[i]);
    if (total && !(std::abs(*total - sums[i]) <= 1e-3 * std::max(1.0, std::abs(sums[i])))) return std::nullopt;
    some_sum = some_sum || total.value_or(0) != 0;
  }
  return some_sum ? std::optional(rows.size() - 1) : std::nullopt;
}

/// Notices 1.234 in a column that also has 870 and 910, where no number shows that the mark is a decimal one.
class GroupingDoubt {
 public:
  explicit GroupingDoubt(size_t columns) : marked_(columns), first_hundreds_(columns), has_hundreds_(columns) {}

  void take(size_t column, std::string_view cell, char mark) {
    if (mark != 0) {
      settled_ = settled_ || !mayGroupThousands(cell, mark);
      marked_[column] = cell;
    } else if (cell.size() == 3 && toNumber(cell) >= 100) {
      // A single such value may be the code for "no echo".
      if (first_hundreds_[column].empty()) first_hundreds_[column] = cell;
      if (first_hundreds_[column] != cell) has_hundreds_[column] = true;
    }
  }

  [[nodiscard]] std::optional<std::string_view> cell() const {
    for (size_t column = 0; column < marked_.size() && !settled_; ++column) {
      if (has_hundreds_[column] && !marked_[column].empty()) return marked_[column];
    }
    return std::nullopt;
  }

 private:
  std::vector<std::string_view> marked_;
  std::vector<std::string_view> first_hundreds_;
  std::vector<bool> has_hundreds_;
  bool settled_ = false;
};

}  // namespace

TableReader::TableReader(LineReader& lines, const KnownHeading& is_known) : lines_(lines) {
  const auto first_lines = lines_.preview();
  dialect_ = TableDialect::detect(first_lines, is_known);
  if (headings().size() > kMostColumns) failInHeader(fmt::format("more than the limit of {} columns", kMostColumns));
  plain_row_ = PlainRow(headings().size());
  if (dialect_.is_labelled) std::ranges::transform(headings(), std::back_inserter(labels_), &Heading::text);
  const auto rows = std::span(first_lines).subspan(dialect_.lines_before_rows);
  sampleRows(rows.first(std::min(rows.size(), kSampledRows)));
  if (const auto row = findTotals(rows, dialect_.separator)) line_of_totals_ = dialect_.lines_before_rows + *row + 1;
  while (lines_.number() < dialect_.lines_before_rows && lines_.next()) continue;
}

void TableReader::sampleRows(std::span<const std::string_view> rows) {
  first_numbers_.resize(headings().size());
  int points_over_commas = 0;
  GroupingDoubt doubt(headings().size());
  for (const std::string_view row : rows) {
    if (row.starts_with('#')) continue;
    dialect_.is_labelled ? splitLabels(row) : splitRow(row, dialect_.separator, cells_);
    std::vector<bool>& filled = first_filled_.emplace_back(headings().size());
    if (!trimmed(row).empty()) {
      const bool fits = cells_.size() >= headings().size() && cells_.size() <= headings().size() + 1;
      fitting_over_other_rows_ +=
          fits && std::ranges::any_of(cells_, [](auto cell) { return parseWritten(cell).has_value(); }) ? 1 : -1;
    }
    for (size_t column = 0; column < std::min(cells_.size(), headings().size()); ++column) {
      const std::string_view cell = trimmed(cells_[column]);
      filled[column] = !cell.empty() && cells_.size() >= headings().size();
      if (auto& first = first_numbers_[column]; !first || !std::isfinite(*first)) {
        if (const auto number = parseWritten(cell)) first = number;
      }
      const char mark = decimalMarkOf(cell, dialect_.separator);
      if (mark != 0) points_over_commas += mark == '.' ? 1 : -1;
      doubt.take(column, cell, mark);
    }
  }
  if (points_over_commas != 0) decimal_mark_ = points_over_commas > 0 ? '.' : ',';
  if (const auto cell = doubt.cell(); cell && dialect_.separator != ',') {
    throw Error("{}: {}", lines_.path().string(), unclearMark(*cell));
  }
}

void TableReader::rename(std::string_view list) {
  std::vector<Heading> renamed = orThrow(guarded([&] { return parseHeadings(list); }), lines_.path().string());
  if (renamed.size() != headings().size()) {
    throw Error("{}: {} columns are listed, and the table has {}; list those to leave out as {}",
                lines_.path().string(), renamed.size(), headings().size(), kSkippedStem);
  }
  dialect_.headings = std::move(renamed);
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

bool TableReader::splitLabels(std::string_view line) {
  cells_.assign(labels_.size(), {});
  for (const LabelledValue& value : splitLabelled(line)) {
    const auto label = std::ranges::find(labels_, value.label);
    if (label != labels_.end()) cells_[static_cast<size_t>(label - labels_.begin())] = value.number;
  }
  return !std::ranges::all_of(cells_, &std::string_view::empty);
}

// A row with one damaged cell still has its other numbers, and a torn one begins with a number. Neither may be lost in
// silence. Only a capture's first line is torn as a matter of course.
bool TableReader::isStatusLine() const {
  const auto is_value = [](std::string_view cell) {
    return parseWritten(cell) || (!cell.empty() && meansMissing(cell));
  };
  const size_t width = headings().size();
  if (!hasHeader() && lines_.number() == 1 && cells_.size() < width) return true;
  if (is_value(cells_.front())) return false;
  const auto values = static_cast<size_t>(std::ranges::count_if(cells_, is_value));
  if (values == 0) return !startsWithSpreadsheetError(cells_.front());
  const auto usual = static_cast<size_t>(std::ranges::count_if(first_numbers_, &std::optional<double>::has_value));
  return !cells_.front().empty() && !startsWithSpreadsheetError(cells_.front()) &&
         (cells_.size() == width ? 2 * values + 1 < usual : 2 * values <= usual);
}

void TableReader::skipLine() {
  if (skipped_lines_++ == 0) first_skipped_ = fmt::format("line {}: {}", lines_.number(), excerpt(lines_.line()));
}

std::optional<std::string> TableReader::skippedLinesNote() const {
  if (skipped_lines_ == 0) return std::nullopt;
  if (skipped_lines_ == 1) return "a line that is no row is left out, " + first_skipped_;
  return fmt::format("{} lines that are no rows are left out; the first is {}", skipped_lines_, first_skipped_);
}

bool TableReader::next() {
  const size_t width = headings().size();
  // A name may begin with the comment sign, but not in a column of numbers.
  const auto is_row = [&] {
    if (startsWithSpreadsheetError(lines_.line())) return true;
    return width > 0 && !holdsNumbers(0) && splitRow(lines_.line(), dialect_.separator, cells_) &&
           cells_.size() == width;
  };
  while (lines_.next()) {
    if (lines_.number() == line_of_totals_ || (lines_.line().starts_with('#') && !is_row())) continue;
    if (dialect_.is_labelled) {
      if (splitLabels(lines_.line())) return true;
      if (!trimmed(lines_.line()).empty()) skipLine();
      continue;
    }
    const int mark = decimal_mark_ == 0 ? kNoDecimalMark : decimal_mark_;
    cells_.resize(width);
    is_plain_ = plain_row_.split(lines_.line(), dialect_.separator, mark, cells_);
    if (is_plain_ && std::ranges::any_of(plain_row_.numbers(), [](double number) { return !std::isnan(number); }))
      return true;
    if (!is_plain_) splitLines();
    while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
    if (std::ranges::all_of(cells_, &std::string_view::empty)) continue;
    if (skips_status_lines_ && isStatusLine()) {
      skipLine();
      continue;
    }
    if (cells_.size() == width || (fewest_cells_ && cells_.size() >= *fewest_cells_)) return true;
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

double TableReader::parseCell(size_t column) {
  if (cells_[column].empty()) return std::nan("");
  if (const auto usual = decimal_mark_ != 0 ? parseNumber<double>(cells_[column], decimal_mark_) : std::nullopt) {
    return *usual;
  }
  const std::string_view cell = trimmed(cells_[column]);
  if (meansMissing(cell)) return std::nan("");
  if (decimal_mark_ == 0) decimal_mark_ = decimalMarkOf(cell, dialect_.separator);
  if (const auto number = parseWritten(cell, decimal_mark_ != 0 ? decimal_mark_ : '.')) return *number;
  if (parseWritten(cell)) fail(column, unclearMark(cell));
  fail(column, excerpt(cell) + " is not a number");
}

double TableReader::required(const NumberColumn& column) {
  const double value = number(column);
  if (!std::isfinite(value)) fail(column.index, "a number is needed here");
  return value;
}

void TableReader::failInHeader(std::string_view cause) const {
  if (!dialect_.has_header) throw Error("{}: {}", lines_.path().string(), cause);
  throw Error("{}: line {}: {}", lines_.path().string(), dialect_.lines_before_rows, cause);
}

void TableReader::fail(size_t column, std::string_view cause) const {
  const std::string name = column < headings().size() ? excerpt(headings()[column].text) : std::to_string(column + 1);
  lines_.fail(fmt::format("column {}: {}", name, cause));
}

}  // namespace cairn
