#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/common/result.h"

namespace cairn::bag {

static_assert(std::endian::native == std::endian::little, "bags are little-endian, and are read by copying");

/// Bytes are not what their format prescribes. What lies around them may still be of use.
class Damage : public Error {
 public:
  using Error::Error;
};

/// Takes numbers and runs of bytes from the front of some bytes. Throws Damage where they end too early.
class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw Damage("{} bytes are called for where {} are left", count, rest_.size());
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number number() {
    Number value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  /// As many bytes as a 32-bit length before them says.
  std::string_view counted() { return take(number<uint32_t>()); }

  [[nodiscard]] size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

}  // namespace cairn::bag
