#pragma once

#include <bit>
#include <cstring>
#include <span>

#include "core/common/json.h"

// The one form of a stored file that holds bulk data: a JSON head, a zero byte, the body, and a CRC-32 of all that as
// eight hexadecimal digits.
namespace cairn {

static_assert(std::endian::native == std::endian::little, "a body holds numbers as this processor does");

class ContainerWriter {
 public:
  /// Throws Error if the head cannot be written.
  explicit ContainerWriter(const JsonWriter& head) : bytes_(orThrow(head.text()) + '\0') {}

  template <class T>
  void putAll(std::span<const T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  }
  template <class T>
  void put(const T& value) {
    putAll(std::span(&value, 1));
  }
  void reserve(size_t body_bytes);

  /// The content of the file.
  [[nodiscard]] std::string finish() &&;

 private:
  std::string bytes_;
};

/// Reads the body from front to back. Each failure is an Error that names the file.
class ContainerReader {
 public:
  /// `content` must outlive the reader. `noun` is the user's word for the file, such as "route".
  ContainerReader(std::string_view content, const std::string& origin, FileFormat format, std::string noun);

  /// Judged by the file's head alone.
  static bool isFileOf(FileFormat format, const Path& path);

  [[nodiscard]] const JsonReader& head() const { return head_; }

  std::string_view takeBytes(size_t count);
  template <class T>
  T take() {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, takeBytes(sizeof(T)).data(), sizeof(T));
    return value;
  }
  [[nodiscard]] bool atEnd() const { return rest_.empty(); }

  /// Unless it holds, fails with "the route is damaged" and the cause.
  void require(bool holds, std::string_view cause) const;

 private:
  std::string origin_;
  std::string noun_;
  JsonReader head_;
  std::string_view rest_;
};

}  // namespace cairn
