#pragma once

#include "core/formats/text/unpacking_file.h"

namespace cairn {

/// The text of a file as UTF-8, whichever encoding its byte-order mark names. Throws Error.
class TextFile {
 public:
  TextFile(const Path& path, size_t limit_bytes);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile();

  /// Fills `room`, unless the file ends first. Returns the number of bytes.
  size_t read(std::span<char> room);

  [[nodiscard]] bool isCutShort() const { return file_.isCutShort(); }
  /// The size as UTF-8, judged from what has been read so far.
  [[nodiscard]] double expectedBytes() const;

 private:
  struct Recoder;

  UnpackingFile file_;
  /// Null for UTF-8.
  std::unique_ptr<Recoder> recoder_;
  std::string pending_;
};

}  // namespace cairn
