#include "core/formats/text/plain_row.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/common/text.h"
#include "core/formats/text/kernels/cells.h"
#include "core/formats/text/line_reader.h"
#include "core/formats/text/numbers.h"

namespace cairn {

static_assert(kBytesAtOnce <= LineReader::kReadablePastLine);

PlainRow::PlainRow(size_t width)
    : width_(width), words_(width + kDecimalsAtOnce), signs_(words_.size()), numbers_(words_.size()) {}

// The ends are found first, and nothing branches on a cell, so that reading one need not wait for the one before.
bool PlainRow::split(std::string_view line, char separator, int decimal_mark, std::span<std::string_view> cells) {
  constexpr uint64_t kZeros = '0' * uint64_t{0x0101010101010101};
  const bool by_blanks = separator == ' ';
  uint64_t* const words = words_.data();
  uint64_t* const signs = signs_.data();
  size_t column = 0;
  size_t filled = 0;
  const char* start = line.data();
  const size_t blocks = line.size() / kBytesAtOnce + 1;
  if (ends_.size() < blocks) ends_.resize(blocks);
  findSeparators(line.data(), blocks, separator, ends_.data());
  const uint64_t line_end = uint64_t{1} << (line.size() % kBytesAtOnce);
  ends_[blocks - 1] = (ends_[blocks - 1] & (line_end - 1)) | line_end;
  for (size_t block = 0; block < blocks; ++block) {
    for (uint64_t ends = ends_[block]; ends != 0; ends &= ends - 1) {
      const char* const end = line.data() + block * kBytesAtOnce + std::countr_zero(ends);
      const std::string_view cell(std::exchange(start, end + 1), end);
      if (by_blanks && cell.empty()) continue;
      if (column == cells.size()) return false;
      uint64_t word = 0;
      std::memcpy(&word, cell.data(), sizeof word);
      // A minus is read as a leading zero.
      const uint64_t negative = (word & 0xFF) == '-' ? 1 : 0;
      const size_t size = cell.size();
      word ^= kZeros ^ (negative * ('-' ^ '0'));
      words[column] = (word << ((64 - 8 * size) & 63)) | (size - 1 < 8 && size > 2 * negative ? 0 : ~uint64_t{0});
      signs[column] = negative << 63;
      filled += cell.empty() ? 0 : 1;
      cells[column++] = cell;
    }
  }
  if (column == 0 || column != cells.size()) return false;
  readDecimals(words, signs, column, decimal_mark, numbers_.data());
  // In bits, which the compiler turns into vector code.
  size_t read = 0;
  for (const double number : numbers())
    read += ((std::bit_cast<uint64_t>(number) << 1 >> 1) - std::bit_cast<uint64_t>(HUGE_VAL)) >> 63;
  end_of_unread_ = 0;
  for (size_t i = 0; read < filled; ++i) {
    std::string_view& cell = cells[i];
    if (!std::isnan(numbers_[i]) || cell.empty()) continue;
    ++read;
    end_of_unread_ = i + 1;
    if (cell.find('\t') != std::string_view::npos) return false;
    cell = trimmed(cell);
    numbers_[i] = shortDecimal(cell, decimal_mark);
    if (cell.starts_with('"')) return false;
  }
  return !cells.front().empty();
}

}  // namespace cairn
