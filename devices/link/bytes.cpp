#include "devices/link/bytes.h"

#include <utility>

namespace cairn::devices {

std::optional<std::string> FrameScanner::next() {
  size_t start = 0;
  std::optional<size_t> length;
  for (; start < waiting_.size(); ++start) {
    length = probe_(std::string_view(waiting_).substr(start));
    if (length != 0) break;
    if (!std::exchange(in_noise_, true)) ++faults_;
  }
  waiting_.erase(0, start);
  if (length.value_or(0) == 0) return std::nullopt;
  in_noise_ = false;
  std::string frame = waiting_.substr(0, *length);
  waiting_.erase(0, *length);
  return frame;
}

int FrameScanner::takeFaults() { return std::exchange(faults_, 0); }

std::optional<std::string> LineScanner::next() {
  constexpr size_t kLongestLine = 512;
  waiting_.erase(0, waiting_.find_first_not_of("\r\n"));
  const size_t end = std::min(waiting_.find_first_of("\r\n"), kLongestLine);
  if (end > waiting_.size()) return std::nullopt;
  std::string line = waiting_.substr(0, end);
  waiting_.erase(0, end);
  return line;
}

}  // namespace cairn::devices
