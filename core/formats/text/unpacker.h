#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace cairn {

/// Turns gzip, bzip2, zstd or LZ4 data back into what it was, piece by piece.
class Unpacker {
 public:
  enum class State { kGoingOn, kEnded, kDamaged };

  /// The one for data that starts so; null if it is not packed.
  static std::unique_ptr<Unpacker> forData(std::string_view start);

  Unpacker() = default;
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  virtual ~Unpacker() = default;

  /// Moves bytes from the front of `in` to the front of `out`, and shortens both. Neither may exceed 4 GB.
  /// After kEnded, another stream may follow.
  virtual State unpack(std::string_view& in, std::span<char>& out) = 0;
};

bool isZstd(std::string_view start);

}  // namespace cairn
