#include "devices/pioneer/pioneer_codec.h"

#include <algorithm>
#include <array>

#include "core/common/text.h"

namespace cairn::devices::pioneer {
namespace {

constexpr std::string_view kHeader = "\xFA\xFB";
constexpr int kPositive = 0x3B;
constexpr int kNegative = 0x1B;
constexpr int kStanding = 0x32;
constexpr int kMoving = 0x33;
constexpr size_t kSonarsAt = 20;
// From the last sonar to the wide battery field of later firmware.
constexpr size_t kPortBytes = 5;

// Unlike all other numbers, the checksum and the words that it adds are big-endian.
std::string checksumOf(std::string_view payload) {
  int sum = 0;
  for (size_t at = 0; at + 1 < payload.size(); at += 2) sum += byteAt(payload, at) << 8 | byteAt(payload, at + 1);
  if (payload.size() % 2 != 0) sum ^= byteAt(payload, payload.size() - 1);
  return byteOf(sum >> 8) + byteOf(sum);
}

int signedAt(std::string_view bytes, size_t at) { return static_cast<int16_t>(wordAt(bytes, at)); }

}  // namespace

std::string frameOf(std::string_view payload) {
  return std::string(kHeader) + byteOf(static_cast<int>(payload.size()) + 2) + std::string(payload) +
         checksumOf(payload);
}

std::optional<size_t> probeFrame(std::string_view bytes) {
  if (!kHeader.starts_with(bytes.substr(0, 2))) return 0;
  if (bytes.size() < 3) return std::nullopt;
  const auto length = static_cast<size_t>(byteAt(bytes, 2)) + 3;
  if (length < 6) return 0;
  if (bytes.size() < length) return std::nullopt;
  return bytes.substr(length - 2, 2) == checksumOf(payloadOf(bytes.substr(0, length))) ? length : 0;
}

std::string_view payloadOf(std::string_view frame) { return frame.substr(3, frame.size() - 5); }

std::string command(Op op) { return frameOf(byteOf(static_cast<int>(op))); }

std::string command(Op op, int argument) {
  return frameOf(byteOf(static_cast<int>(op)) + byteOf(argument < 0 ? kNegative : kPositive) +
                 wordOf(std::abs(argument)));
}

std::optional<int> argumentOf(std::string_view payload) {
  if (payload.size() < 4) return std::nullopt;
  if (byteAt(payload, 1) == kNegative) return -wordAt(payload, 2);
  return byteAt(payload, 1) == kPositive ? std::optional(wordAt(payload, 2)) : std::nullopt;
}

std::string encode(const Greeting& greeting) {
  return frameOf(byteOf(static_cast<int>(Op::kSync2)) + greeting.name + '\0' + greeting.family + '\0' +
                 greeting.subclass + '\0');
}

std::optional<Greeting> decodeGreeting(std::string_view payload) {
  if (payload.empty() || byteAt(payload, 0) != static_cast<int>(Op::kSync2)) return std::nullopt;
  payload.remove_prefix(1);
  Greeting greeting;
  for (std::string* field : {&greeting.name, &greeting.family, &greeting.subclass}) {
    const size_t end = payload.find('\0');
    if (end == std::string_view::npos) return std::nullopt;
    *field = payload.substr(0, end);
    payload.remove_prefix(end + 1);
  }
  return greeting;
}

bool isStatus(std::string_view payload) { return byteAt(payload, 0) == kStanding || byteAt(payload, 0) == kMoving; }

std::string encode(const Status& status) {
  std::string payload = byteOf(status.left_mm_per_s != 0 || status.right_mm_per_s != 0 ? kMoving : kStanding);
  payload += wordOf(status.x & (kPositionWrap - 1)) + wordOf(status.y & (kPositionWrap - 1)) + wordOf(status.heading);
  payload += wordOf(status.left_mm_per_s) + wordOf(status.right_mm_per_s) + byteOf(status.battery_dv);
  payload += byteOf(status.rear_bumpers << 1 | int{status.left_stalled});
  payload += byteOf(status.front_bumpers << 1 | int{status.right_stalled});
  payload += wordOf(status.heading) + wordOf(status.flags) + byteOf(0) + byteOf(static_cast<int>(status.sonars.size()));
  for (const Status::Sonar& sonar : status.sonars) payload += byteOf(sonar.number) + wordOf(sonar.range);
  return frameOf(payload + byteOf(status.analogue_port) + std::string(kPortBytes - 1, '\0'));
}

std::optional<Status> decodeStatus(std::string_view payload) {
  if (payload.size() < kSonarsAt || !isStatus(payload)) return std::nullopt;
  const size_t sonars_end = kSonarsAt + 3 * static_cast<size_t>(byteAt(payload, kSonarsAt - 1));
  if (payload.size() < sonars_end) return std::nullopt;
  Status status{.x = wordAt(payload, 1) % kPositionWrap,
                .y = wordAt(payload, 3) % kPositionWrap,
                .heading = signedAt(payload, 5),
                .left_mm_per_s = signedAt(payload, 7),
                .right_mm_per_s = signedAt(payload, 9),
                .battery_dv = byteAt(payload, 11),
                .left_stalled = (byteAt(payload, 12) & 1) != 0,
                .right_stalled = (byteAt(payload, 13) & 1) != 0,
                .rear_bumpers = byteAt(payload, 12) >> 1,
                .front_bumpers = byteAt(payload, 13) >> 1,
                .flags = wordAt(payload, 16)};
  for (size_t at = kSonarsAt; at < sonars_end; at += 3)
    status.sonars.push_back({byteAt(payload, at), wordAt(payload, at + 1)});
  if (payload.size() > sonars_end) status.analogue_port = byteAt(payload, sonars_end);
  if (payload.size() >= sonars_end + kPortBytes + 2) status.battery_dv = wordAt(payload, sonars_end + kPortBytes);
  return status;
}

int countsBetween(int earlier, int later) {
  return ((later - earlier + kPositionWrap / 2) & (kPositionWrap - 1)) - kPositionWrap / 2;
}

std::optional<Factors> factorsOf(std::string_view subclass) {
  static constexpr auto kKnown = std::to_array<Factors>({{"p2dx", 0.840, 0.268, 0.0056},
                                                         {"p2de", 0.969, 0.268, 0.0056},
                                                         {"p2df", 0.485, 0.268, 0.0060},
                                                         {"p2d8", 0.485, 1, 0.0056},
                                                         {"p2d8+", 0.485, 1, 0.0056},
                                                         {"p3dx", 0.485, 1, 0.0056},
                                                         {"p3dx-sh", 1, 1, 0.0056},
                                                         {"p2at", 1.32, 0.268, 0.0034},
                                                         {"p3at-sh", 1, 1, 0.0034}});
  const auto* found = std::ranges::find(kKnown, lowered(subclass), &Factors::subclass);
  return found != kKnown.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace cairn::devices::pioneer
