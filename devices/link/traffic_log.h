#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

namespace cairn::devices {

/// The last few hundred pieces that crossed a link. May be used from any thread.
class TrafficLog {
 public:
  enum class Direction { kSent, kReceived };
  struct Entry {
    /// Counts from 1.
    uint64_t number;
    double time_s;
    Direction direction;
    /// Cut short if there were many.
    std::string bytes;

    /// As text if it is text, and else in hexadecimal.
    [[nodiscard]] std::string spelled() const;
  };

  void add(double time_s, Direction direction, std::string_view bytes);
  [[nodiscard]] std::vector<Entry> after(uint64_t number) const;

 private:
  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  uint64_t count_ = 0;
};

}  // namespace cairn::devices
