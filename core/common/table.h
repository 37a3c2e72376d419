#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace cairn {

/// Empty, a number or text. NaN counts as empty.
class Cell {
 public:
  Cell() = default;
  Cell(std::integral auto whole) : value_(static_cast<int64_t>(whole)) {}
  Cell(float number) : value_(number) {}
  Cell(double number) : value_(number) {}
  Cell(std::string text) : value_(std::move(text)) {}
  Cell(const char* text) : value_(std::string(text)) {}

  [[nodiscard]] bool isText() const { return std::holds_alternative<std::string>(value_); }
  /// Numbers are spelled so that they read back exactly.
  [[nodiscard]] std::string text() const;

 private:
  std::variant<std::monostate, int64_t, float, double, std::string> value_;
};

double rounded(double number, int decimals);
double significant(double number, int digits);

/// A result as the command line prints it and the window lists it. Cells are made on demand, so that a table
/// of a million rows costs nothing until it is read; `row` must own what it reads.
struct Table {
  using Row = std::vector<Cell>;

  std::vector<std::string> columns;
  size_t row_count = 0;
  std::function<Row(size_t)> row;

  static Table of(std::vector<std::string> columns, std::vector<Row> rows);
};

/// Text that a spreadsheet would take for a formula gets a leading apostrophe, which fromSpreadsheet() removes.
std::string toCsv(const Table& table);
std::string_view fromSpreadsheet(std::string_view text);

}  // namespace cairn
