#include "core/formats/text/line_reader.h"

#include <algorithm>
#include <cstring>

namespace cairn {
namespace {

constexpr size_t kMostTextBytes = size_t{8} << 30;
constexpr size_t kLongestLineBytes = size_t{1} << 20;
constexpr auto kNoLineEnd = std::string_view::npos;

size_t findLineEnd(std::string_view text) {
  // In windows, or a file with only one kind of line end would be searched to its end for the other at each line.
  constexpr size_t kWindow = 512;
  for (size_t start = 0; start < text.size(); start += kWindow) {
    const std::string_view window = text.substr(start, kWindow);
    const size_t feed = window.find('\n');
    if (const size_t end = std::min(feed, window.substr(0, feed).find('\r')); end != kNoLineEnd) return start + end;
  }
  return kNoLineEnd;
}

std::string_view takeLine(std::string_view& text, size_t end) {
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  return line;
}

}  // namespace

LineReader::LineReader(const Path& path)
    : path_(path), file_(path, kMostTextBytes), buffer_(kLongestLineBytes + kReadablePastLine) {
  refill();
  if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
  if (unread_.substr(0, 256).find('\0') != std::string_view::npos) {
    throw Error("{}: not text. If it is a spreadsheet, or UTF-16 without a byte-order mark, save it as CSV in UTF-8",
                path_.string());
  }
}

void LineReader::refill() {
  const size_t kept = unread_.size();
  if (kept == kLongestLineBytes) {
    throw Error("{}: line {}: longer than the limit of {} MB", path_.string(), number_ + 1, kLongestLineBytes >> 20);
  }
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const size_t fetched = file_.read(std::span(buffer_).first(kLongestLineBytes).subspan(kept));
  bytes_fetched_ += fetched;
  at_end_ = kept + fetched < kLongestLineBytes;
  unread_ = {buffer_.data(), kept + fetched};
}

std::vector<std::string_view> LineReader::preview() const {
  std::vector<std::string_view> lines;
  for (std::string_view text = unread_; !text.empty();) {
    const size_t end = findLineEnd(text);
    if (end == kNoLineEnd && !at_end_ && !lines.empty()) break;
    lines.push_back(takeLine(text, end));
  }
  return lines;
}

bool LineReader::next() {
  size_t end = findLineEnd(unread_);
  // A line end in the last byte may be the first half of a pair.
  while (!at_end_ && (end == kNoLineEnd || end + 1 == unread_.size())) {
    refill();
    end = findLineEnd(unread_);
  }
  if (unread_.empty() || (end == kNoLineEnd && isCutShort())) return false;
  unfinished_ = end == kNoLineEnd;
  line_ = takeLine(unread_, end);
  ++number_;
  return true;
}

double LineReader::shareRead() const {
  return static_cast<double>(bytes_fetched_ - unread_.size()) / std::max(file_.expectedBytes(), 1.0);
}

void LineReader::fail(std::string_view cause) const {
  throw DamagedLine("{}: line {}: {}", path_.string(), number_, cause);
}

}  // namespace cairn
