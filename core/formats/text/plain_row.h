#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace cairn {

/// Nearly every row of a large log is a full row without quotes. Splitting it and reading all its short decimals at
/// once is several times faster than splitRow().
class PlainRow {
 public:
  explicit PlainRow(size_t width = 0);

  /// Returns false for any other row. `cells` must have the width. `line` must come from a LineReader, since a little
  /// past its end is read.
  bool split(std::string_view line, char separator, int decimal_mark, std::span<std::string_view> cells);
  /// NaN for a cell that is no short decimal.
  [[nodiscard]] std::span<const double> numbers() const { return {numbers_.data(), width_}; }
  /// From this cell on, NaN means an empty cell.
  [[nodiscard]] size_t endOfUnread() const { return end_of_unread_; }

 private:
  size_t width_;
  size_t end_of_unread_ = 0;
  /// A bit for each byte at which a cell ends.
  std::vector<uint64_t> ends_;
  std::vector<uint64_t> words_;
  std::vector<uint64_t> signs_;
  std::vector<double> numbers_;
};

}  // namespace cairn
