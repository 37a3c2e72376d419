#pragma once

#include <string_view>
#include <vector>

#include "core/formats/text/text_file.h"

namespace cairn {

/// The line that was read last is at fault.
class DamagedLine : public Error {
 public:
  using Error::Error;
};

/// The lines of a text file of any size, packed or not, with any line ends. Throws Error.
class LineReader {
 public:
  /// So many bytes after each line may be read, for parsers that take many at once. They mean nothing.
  static constexpr size_t kReadablePastLine = 64;

  explicit LineReader(const Path& path);

  /// The lines of the first megabyte, to tell the file's form by. Only before the first next().
  [[nodiscard]] std::vector<std::string_view> preview() const;

  bool next();
  /// Valid until next().
  [[nodiscard]] std::string_view line() const { return line_; }
  /// Counted from 1.
  [[nodiscard]] size_t number() const { return number_; }

  /// Whether the file ends within this line, without a line end.
  [[nodiscard]] bool isUnfinished() const { return unfinished_; }
  /// Whether packed data ended in the middle. The unfinished line is then not delivered.
  [[nodiscard]] bool isCutShort() const { return file_.isCutShort(); }
  [[nodiscard]] double shareRead() const;
  [[nodiscard]] const Path& path() const { return path_; }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void refill();

  Path path_;
  TextFile file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::string_view line_;
  size_t number_ = 0;
  size_t bytes_fetched_ = 0;
  bool at_end_ = false;
  bool unfinished_ = false;
};

}  // namespace cairn
