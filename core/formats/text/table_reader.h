#pragma once

#include <cmath>
#include <initializer_list>

#include "core/formats/text/line_reader.h"
#include "core/formats/text/plain_row.h"
#include "core/formats/text/table_dialect.h"

namespace cairn {

struct NumberColumn {
  size_t index = 0;
  Scale scale;
};

/// Reads every table that users give Cairn, row by row, however it was saved. Throws Error.
class TableReader {
 public:
  using Stems = std::initializer_list<std::string_view>;

  /// `lines` must be unread, and outlive this.
  TableReader(LineReader& lines, const KnownHeading& is_known);

  [[nodiscard]] const Path& path() const { return lines_.path(); }
  [[nodiscard]] bool hasHeader() const { return dialect_.has_header || dialect_.is_labelled; }
  [[nodiscard]] const std::vector<Heading>& headings() const { return dialect_.headings; }
  /// Whether most of the first rows have a cell for each column, unlike prose or settings with a few numbers in them.
  [[nodiscard]] bool isRegular() const { return fitting_over_other_rows_ > 0; }
  /// Whether the first rows hold a number in this column.
  [[nodiscard]] bool holdsNumbers(size_t column) const { return first_numbers_[column].has_value(); }
  /// The first of them, as it is written; NaN if there is none.
  [[nodiscard]] double firstNumber(size_t column) const { return first_numbers_[column].value_or(std::nan("")); }
  /// For each of the first rows, which of its cells are not empty.
  [[nodiscard]] const std::vector<std::vector<bool>>& firstFilledCells() const { return first_filled_; }
  /// Puts a list of headings, as parseHeadings() takes it, in place of the table's own.
  void rename(std::string_view list);
  /// Passes over lines of text among the rows, as a serial capture has them, and over a torn first line.
  void skipStatusLines() { skips_status_lines_ = true; }
  /// Says how many were passed over, if any were.
  [[nodiscard]] std::optional<std::string> skippedLinesNote() const;
  /// Lets rows have any number of cells from `fewest` on.
  void allowAnyWidthFrom(size_t fewest) { fewest_cells_ = fewest; }

  /// The column with the first of these stems that any has.
  [[nodiscard]] std::optional<size_t> find(Stems stems) const;
  [[nodiscard]] std::optional<NumberColumn> find(Stems stems, Quantity quantity) const;
  /// Lengths and times without a unit are in metres and seconds. An angle must state its unit.
  [[nodiscard]] NumberColumn asNumbers(size_t column, Quantity quantity) const;

  /// Moves to the next row that is neither empty, a comment nor a spreadsheet's closing row of totals.
  bool next();
  [[nodiscard]] size_t cellCount() const { return cells_.size(); }
  [[nodiscard]] std::string text(size_t column) const;
  /// As it stands in the file, which need not be UTF-8.
  [[nodiscard]] std::string_view cell(size_t column) const { return cells_[column]; }
  /// In metres, radians or seconds; NaN for an empty cell.
  double number(const NumberColumn& column) {
    const double plain = is_plain_ ? plain_row_.numbers()[column.index] : std::nan("");
    return column.scale.of(std::isnan(plain) ? parseCell(column.index) : plain);
  }
  /// The number() of each column.
  void readNumbers(std::span<const NumberColumn> columns, std::span<float> numbers) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const auto& [index, scale] = columns[i];
      // Empty cells come at random, so a branch on each would often be mispredicted.
      const bool is_read = is_plain_ && index >= plain_row_.endOfUnread();
      numbers[i] = static_cast<float>(is_read ? scale.of(plain_row_.numbers()[index]) : number(columns[i]));
    }
  }
  /// As number(), for a cell that must not be empty.
  double required(const NumberColumn& column);

  [[noreturn]] void failInHeader(std::string_view cause) const;
  [[noreturn]] void fail(size_t column, std::string_view cause) const;

 private:
  void sampleRows(std::span<const std::string_view> rows);
  void splitLines();
  bool splitLabels(std::string_view line);
  [[nodiscard]] bool isStatusLine() const;
  void skipLine();
  double parseCell(size_t column);

  LineReader& lines_;
  TableDialect dialect_;
  std::vector<std::optional<double>> first_numbers_;
  std::vector<std::vector<bool>> first_filled_;
  /// Of a labelled table, whatever its columns are renamed to.
  std::vector<std::string> labels_;
  int fitting_over_other_rows_ = 0;
  /// Zero until some number has shown it.
  char decimal_mark_ = 0;
  std::vector<std::string_view> cells_;
  PlainRow plain_row_;
  /// Whether that holds the present row.
  bool is_plain_ = false;
  std::string long_row_;
  /// Zero if there is none.
  size_t line_of_totals_ = 0;
  std::optional<size_t> fewest_cells_;
  bool skips_status_lines_ = false;
  size_t skipped_lines_ = 0;
  std::string first_skipped_;
};

}  // namespace cairn
