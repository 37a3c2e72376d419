#include "core/formats/text/plain_row.h"

#include <cmath>
#include <opencv2/core/simd_intrinsics.hpp>

#include "core/common/text.h"
#include "core/formats/text/line_reader.h"
#include "core/formats/text/numbers.h"

namespace cairn {
namespace {

constexpr size_t kBytesAtOnce = 64;
static_assert(kBytesAtOnce <= LineReader::kReadablePastLine);

/// A bit for each of the first bytes of `rest` at which a cell ends.
uint64_t findCellEnds(std::string_view rest, char separator) {
  const cv::v_uint8x16 wanted = cv::v_setall_u8(static_cast<uint8_t>(separator));
  uint64_t ends = 0;
  for (size_t at = 0; at < kBytesAtOnce; at += 16) {
    const cv::v_uint8x16 bytes = cv::v_load(reinterpret_cast<const uint8_t*>(rest.data()) + at);
    ends |= static_cast<uint64_t>(cv::v_signmask(bytes == wanted)) << at;
  }
  if (rest.size() >= kBytesAtOnce) return ends;
  const uint64_t line_end = uint64_t{1} << rest.size();
  return (ends & (line_end - 1)) | line_end;
}

}  // namespace

// The ends are found first, so that reading one cell need not wait for the one before.
bool splitPlainRow(std::string_view line, char separator, int decimal_mark, std::span<std::string_view> cells,
                   std::span<double> numbers) {
  size_t column = 0;
  const char* start = line.data();
  for (size_t block = 0; block <= line.size(); block += kBytesAtOnce) {
    for (uint64_t ends = findCellEnds(line.substr(block), separator); ends != 0; ends &= ends - 1) {
      const char* const end = line.data() + block + std::countr_zero(ends);
      std::string_view cell(std::exchange(start, end + 1), end);
      double number = shortDecimal(cell, decimal_mark);
      if (std::isnan(number) && cell.empty()) {
        if (separator == ' ') continue;
      } else if (std::isnan(number)) {
        if (cell.find('\t') != std::string_view::npos) return false;
        if (cell.front() == ' ' || cell.back() == ' ') {
          cell = trimmed(cell);
          number = shortDecimal(cell, decimal_mark);
        }
        if (cell.starts_with('"')) return false;
      }
      if (column == cells.size()) return false;
      cells[column] = cell;
      numbers[column++] = number;
    }
  }
  return column > 0 && column == cells.size() && !cells.front().empty();
}

}  // namespace cairn
