#pragma once

#include <optional>
#include <string_view>

// Numbers as spreadsheets write them.
namespace cairn {

bool meansMissing(std::string_view cell);
/// Such as #DIV/0!, which must not be taken for a comment.
bool startsWithSpreadsheetError(std::string_view line);

/// As parseNumber(), and also with a typographic minus, or with thousands set off in a way that cannot be a fraction.
std::optional<double> parseWritten(std::string_view cell, char decimal_mark);
/// With either decimal mark.
std::optional<double> parseWritten(std::string_view cell);

bool hasDecimalMark(std::string_view cell, char mark);
/// Whether it reads as well with `mark` between thousands, as 1,234 does.
bool mayGroupThousands(std::string_view cell, char mark);

}  // namespace cairn
