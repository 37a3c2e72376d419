#pragma once

#include <span>
#include <string_view>

namespace cairn {

/// Nearly every row of a large log is a full row without quotes. Splitting it and reading its short decimals in one
/// pass is several times faster than splitRow(). Other cells get NaN. Returns false for any other row.
/// `line` must come from a LineReader, since a little past its end is read.
bool splitPlainRow(std::string_view line, char separator, int decimal_mark, std::span<std::string_view> cells,
                   std::span<double> numbers);

}  // namespace cairn
