#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/formats/text/heading.h"

namespace cairn {

/// Whether a column is one that the caller is looking for. The line with the most of them is the header.
using KnownHeading = std::function<bool(const Heading&)>;

/// How a table was saved.
struct TableDialect {
  /// A space stands for any run of blanks.
  char separator = ',';
  /// The number of lines above the first row: titles and the header.
  size_t lines_before_rows = 0;
  bool has_header = false;
  /// Each row names its values, as in `L:80 F:250`. The headings are those labels.
  bool is_labelled = false;
  /// Without a header, the columns are named by their number.
  std::vector<Heading> headings;

  static TableDialect detect(std::span<const std::string_view> first_lines, const KnownHeading& is_known);
};

/// Splits a row into cells without padding or outer quotes. Returns false if a quote is still open at its end.
bool splitRow(std::string_view row, char separator, std::vector<std::string_view>& cells);

}  // namespace cairn
