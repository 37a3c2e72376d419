#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Bytes are held in strings. Numbers are little-endian.
namespace cairn::devices {

inline int byteAt(std::string_view bytes, size_t at) { return static_cast<uint8_t>(bytes[at]); }
inline int wordAt(std::string_view bytes, size_t at) { return byteAt(bytes, at) | byteAt(bytes, at + 1) << 8; }
inline std::string byteOf(int value) { return {static_cast<char>(value & 0xFF)}; }
inline std::string wordOf(int value) { return byteOf(value) + byteOf(value >> 8); }

/// Cuts a stream into frames, however it was split, and finds its way back in after noise.
class FrameScanner {
 public:
  /// The length of the sound frame that starts `bytes`; zero if none does; nothing if more bytes must come to tell.
  using Probe = std::optional<size_t> (*)(std::string_view bytes);

  explicit FrameScanner(Probe probe) : probe_(probe) {}

  void add(std::string_view bytes) { waiting_ += bytes; }
  std::optional<std::string> next();
  void clear() { waiting_.clear(); }
  /// How many stretches of noise were skipped since the last call.
  int takeFaults();

 private:
  Probe probe_;
  std::string waiting_;
  bool in_noise_ = false;
  int faults_ = 0;
};

/// Cuts a stream into lines that end with CR, LF or both. Empty lines are left out, and endless ones are cut.
class LineScanner {
 public:
  void add(std::string_view bytes) { waiting_ += bytes; }
  std::optional<std::string> next();
  void clear() { waiting_.clear(); }

 private:
  std::string waiting_;
};

}  // namespace cairn::devices
