#include "core/common/table.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/common/text.h"

namespace cairn {
namespace {

struct Spelling {
  std::string operator()(std::monostate /*empty*/) const { return {}; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(auto number) const {
    if (std::isnan(number)) return {};
    std::array<char, 32> digits{};
    const auto unsigned_zero = number + decltype(number){0};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), unsigned_zero).ptr};
  }
};

bool looksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

void appendText(std::string& csv, const std::string& text) {
  const bool quote = text.find_first_of(",;\t\"\r\n") != std::string::npos || text.starts_with(' ') ||
                     text.ends_with(' ') || text.starts_with('#');
  if (quote) csv += '"';
  if (looksLikeFormula(text)) csv += '\'';
  for (const char c : text) csv.append(c == '"' ? 2 : 1, c);
  if (quote) csv += '"';
}

void appendRow(std::string& csv, const Table::Row& row) {
  for (size_t i = 0; i < row.size(); ++i) {
    if (i > 0) csv += ',';
    if (row[i].isText()) {
      appendText(csv, row[i].text());
    } else {
      csv += row[i].text();
    }
  }
  csv += '\n';
}

}  // namespace

std::string Cell::text() const { return std::visit(Spelling(), value_); }

double rounded(double number, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(number * scale) / scale;
}

double significant(double number, int digits) {
  return toNumber(fmt::format("{:.{}g}", number, digits)).value_or(number);
}

Table Table::of(std::vector<std::string> columns, std::vector<Row> rows) {
  const auto kept = std::make_shared<const std::vector<Row>>(std::move(rows));
  return {std::move(columns), kept->size(), [kept](size_t index) { return (*kept)[index]; }};
}

std::string toCsv(const Table& table) {
  std::string csv;
  appendRow(csv, {table.columns.begin(), table.columns.end()});
  for (size_t index = 0; index < table.row_count; ++index) appendRow(csv, table.row(index));
  return csv;
}

std::string_view fromSpreadsheet(std::string_view text) {
  return text.starts_with('\'') && looksLikeFormula(text) ? text.substr(1) : text;
}

}  // namespace cairn
