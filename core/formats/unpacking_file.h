#pragma once

#include <fstream>
#include <memory>
#include <span>
#include <vector>

#include "core/common/files.h"

namespace cairn {

class Unpacker;

/// The bytes of a file, unpacked on the way if it is gzip or bzip2. Throws Error.
class UnpackingFile {
 public:
  explicit UnpackingFile(const Path& path);
  UnpackingFile(const UnpackingFile&) = delete;
  UnpackingFile& operator=(const UnpackingFile&) = delete;
  ~UnpackingFile();

  /// Fills `room`, unless the file ends first. Returns the number of bytes.
  size_t read(std::span<char> room);

  /// Whether the packed data ended in the middle.
  [[nodiscard]] bool isCutShort() const { return cut_short_; }
  /// The size when unpacked, judged from what has been read so far.
  [[nodiscard]] double expectedBytes() const;

 private:
  bool refill();
  void checkLimits() const;

  Path path_;
  std::ifstream file_;
  std::unique_ptr<Unpacker> unpacker_;
  std::vector<char> input_;
  std::span<char> pending_;
  size_t file_bytes_ = 0;
  size_t bytes_in_ = 0;
  size_t bytes_out_ = 0;
  bool within_stream_ = false;
  bool cut_short_ = false;
};

}  // namespace cairn
