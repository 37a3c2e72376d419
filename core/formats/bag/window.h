#pragma once

#include <QFile>
#include <string>
#include <string_view>

#include "core/common/files.h"

namespace cairn::bag {

/// The most that one message, or one chunk when unpacked, may hold.
inline constexpr size_t kMostPieceBytes = size_t{512} << 20;

/// Where records lie: in a file, of which only the parts that are asked for are read, or in an unpacked chunk.
class Window {
 public:
  Window() = default;
  explicit Window(const Path& path);

  /// Shows these bytes instead of a file. They must outlive their use.
  void show(std::string_view bytes);

  /// Valid until the next call. Throws Damage past the end, and Error past kMostPieceBytes.
  std::string_view view(uint64_t at, uint64_t count) {
    if (at < start_ || at - start_ > shown_.size() || count > shown_.size() - (at - start_)) load(at, count);
    reached_ = at + count;
    return {shown_.data() + (at - start_), count};
  }
  /// The place `count` bytes after `at`. Throws Damage past the end.
  [[nodiscard]] uint64_t after(uint64_t at, uint64_t count) const;
  [[nodiscard]] uint64_t size() const { return size_; }

 private:
  void load(uint64_t at, uint64_t count);

  QFile file_;
  uint64_t size_ = 0;
  std::string buffer_;
  std::string_view shown_;
  uint64_t start_ = 0;
  /// A run is what is looked at between two leaps over something large.
  uint64_t run_start_ = 0;
  uint64_t reached_ = 0;
  uint64_t usual_run_bytes_ = 0;
};

/// What came of packed bytes, which lies in the buffer given to unpackPiece().
struct Unpacked {
  std::string_view bytes;
  bool whole = false;
};

/// The buffer grows with what really comes out, up to kMostPieceBytes. Packed bytes that end early give what they
/// hold. Throws Damage, and Error past the limit.
Unpacked unpackPiece(std::string_view packed, std::string& buffer);

/// Throws Error past kMostPieceBytes.
void checkPieceSize(uint64_t bytes);

}  // namespace cairn::bag
