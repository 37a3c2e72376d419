#pragma once

#include <fstream>
#include <vector>

#include "core/common/files.h"
#include "core/formats/text/unpacker.h"

namespace cairn {

/// The bytes of a file, unpacked on the way if it is packed. Throws Error.
class UnpackingFile {
 public:
  UnpackingFile(const Path& path, size_t limit_bytes);

  /// Fills `room`, unless the file ends first. Returns the number of bytes.
  size_t read(std::span<char> room);

  [[nodiscard]] bool isPacked() const { return unpacker_ != nullptr; }
  /// Whether the packed data ended in the middle.
  [[nodiscard]] bool isCutShort() const { return cut_short_; }
  /// The size when unpacked, judged from what has been read so far.
  [[nodiscard]] double expectedBytes() const;

 private:
  size_t fetch(std::span<char> room);
  size_t copy(std::span<char> room);
  size_t unpack(std::span<char> room);

  Path path_;
  size_t limit_bytes_;
  std::ifstream file_;
  std::unique_ptr<Unpacker> unpacker_;
  std::vector<char> input_;
  std::string_view pending_;
  size_t file_bytes_ = 0;
  size_t bytes_in_ = 0;
  size_t bytes_out_ = 0;
  bool within_stream_ = false;
  bool cut_short_ = false;
};

/// The name without the ending of a packed file: run.csv for run.csv.gz.
Path withoutPackedEnding(Path path);

}  // namespace cairn
