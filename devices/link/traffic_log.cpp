#include "devices/link/traffic_log.h"

#include <QByteArray>
#include <algorithm>

#include "core/common/text.h"

namespace cairn::devices {

std::string TrafficLog::Entry::spelled() const {
  const bool text = std::ranges::all_of(bytes, [](char c) { return (c >= ' ' && c <= '~') || c == '\r' || c == '\n'; });
  return text ? std::string(trimmed(bytes)) : QByteArray::fromStdString(bytes).toHex(' ').toUpper().toStdString();
}

void TrafficLog::add(double time_s, Direction direction, std::string_view bytes) {
  constexpr size_t kMostEntries = 500;
  constexpr size_t kMostBytes = 240;
  const std::scoped_lock lock(mutex_);
  if (entries_.size() == kMostEntries) entries_.pop_front();
  entries_.push_back({++count_, time_s, direction, std::string(bytes.substr(0, kMostBytes))});
}

std::vector<TrafficLog::Entry> TrafficLog::after(uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  return {std::ranges::upper_bound(entries_, number, {}, &Entry::number), entries_.end()};
}

}  // namespace cairn::devices
