#include "core/formats/text/written_numbers.h"

#include <algorithm>
#include <string>

#include "core/common/text.h"
#include "core/formats/text/numbers.h"

namespace cairn {
namespace {

size_t countLeadingDigits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }

bool takePrefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

}  // namespace

bool meansMissing(std::string_view cell) {
  const std::string word = lowered(cell);
  return word.empty() || word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "none" ||
         word == "-";
}

bool startsWithSpreadsheetError(std::string_view line) {
  if (!line.starts_with('#')) return false;
  const size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0", 1);
  return line.starts_with("#N/A") || (end > 1 && end < line.size() && (line[end] == '!' || line[end] == '?'));
}

std::optional<double> parseWritten(std::string_view cell, char decimal_mark) {
  if (const auto plain = parseNumber<double>(cell, decimal_mark)) return plain;
  std::string plain = takePrefix(cell, "\u2212") || takePrefix(cell, "-") ? "-" : "";
  const std::string other_mark(1, decimal_mark == '.' ? ',' : '.');
  const bool has_fraction = cell.find(decimal_mark) != std::string_view::npos;
  for (bool first = true;; first = false) {
    const size_t digits = countLeadingDigits(cell);
    if (digits == 0 || (!first && digits != 3)) return std::nullopt;
    plain += cell.substr(0, digits);
    cell.remove_prefix(digits);
    const bool grouped = digits <= 3 && (takePrefix(cell, "\u00a0") || takePrefix(cell, "\u202f") ||
                                         takePrefix(cell, "'") || (has_fraction && takePrefix(cell, other_mark)));
    if (!grouped) return parseNumber<double>(plain.append(cell), decimal_mark);
  }
}

std::optional<double> parseWritten(std::string_view cell) {
  const auto number = parseWritten(cell, '.');
  return number ? number : parseWritten(cell, ',');
}

bool hasDecimalMark(std::string_view cell, char mark) {
  return cell.find(mark) != std::string_view::npos && parseWritten(cell, mark).has_value();
}

bool mayGroupThousands(std::string_view cell, char mark) {
  takePrefix(cell, "-");
  const size_t digits = countLeadingDigits(cell);
  return digits >= 1 && digits <= 3 && cell.size() == digits + 4 && cell[digits] == mark && !cell.starts_with('0');
}

}  // namespace cairn
