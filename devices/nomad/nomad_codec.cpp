#include "devices/nomad/nomad_codec.h"

#include "core/common/table.h"

namespace cairn::devices::nomad {
namespace {

constexpr int kFirstByte = 0x01;
constexpr int kLastByte = 0x5C;
constexpr int kSignBit = 0x8000;
// Without a laser no frame comes near this, and a false length must not hold up the frames behind it.
constexpr size_t kLongestFrame = 128;
constexpr size_t kInfraredBytes = 8;
constexpr size_t kStateBytes = 48;
constexpr size_t kExtraBytes = 4;

int checksumOf(std::string_view bytes) {
  int sum = 0;
  for (size_t at = 0; at < bytes.size(); ++at) sum += byteAt(bytes, at);
  return sum & 0xFF;
}

// Cut toward zero, so that rounding never breaks a limit.
int stepsOf(double value, double step) { return static_cast<int>(rounded(value / step, 3)); }

}  // namespace

std::string frameOf(Type type, std::string_view data) {
  const std::string start = byteOf(kFirstByte) + wordOf(static_cast<int>(data.size()) + 2) +
                            byteOf(static_cast<int>(type)) + std::string(data);
  return start + byteOf(checksumOf(start)) + byteOf(kLastByte);
}

std::optional<size_t> probeFrame(std::string_view bytes) {
  if (byteAt(bytes, 0) != kFirstByte) return 0;
  if (bytes.size() < 3) return std::nullopt;
  const auto length = static_cast<size_t>(wordAt(bytes, 1)) + 4;
  if (length < 6 || length > kLongestFrame) return 0;
  if (bytes.size() < length) return std::nullopt;
  const bool sound =
      byteAt(bytes, length - 1) == kLastByte && byteAt(bytes, length - 2) == checksumOf(bytes.substr(0, length - 2));
  return sound ? length : 0;
}

Type typeOf(std::string_view frame) { return static_cast<Type>(byteAt(frame, 3)); }
std::string_view dataOf(std::string_view frame) { return frame.substr(4, frame.size() - 6); }

std::string signedWords(std::initializer_list<int> values) {
  std::string data;
  for (const int value : values) data += wordOf(std::abs(value) % kSignBit + (value < 0 ? kSignBit : 0));
  return data;
}

int signedAt(std::string_view data, size_t at) {
  const int word = wordAt(data, at);
  return word >= kSignBit ? kSignBit - word : word;
}

std::string speedsRequest(const Velocity& velocity) {
  const int steering = stepsOf(velocity.turn_rad_per_s, kAngleStepRad);
  return frameOf(Type::kSpeeds, signedWords({stepsOf(velocity.forward_m_per_s, kLengthStepM), steering,
                                             steering + stepsOf(velocity.turret_rad_per_s, kAngleStepRad)}));
}

Velocity velocityOf(int drive, int steering, int turret) {
  return {drive * kLengthStepM, steering * kAngleStepRad, (turret - steering) * kAngleStepRad};
}

std::string maskRequest(bool with_extras) {
  return frameOf(Type::kMask, std::string(5, '\xFF') + std::string(2, static_cast<char>(with_extras)));
}

std::string sonarOrderRequest(int interval_steps) {
  std::string data = byteOf(interval_steps);
  for (size_t sonar = 0; sonar < kSonarCount; ++sonar) data += static_cast<char>(sonar);
  return frameOf(Type::kSonarOrder, data);
}

std::string encode(const State& state, bool with_extras) {
  std::string data(kInfraredBytes, '\xFF');
  for (const int inches : state.sonars_inches) data += byteOf(inches);
  data += byteOf(state.bumpers >> 16) + byteOf(state.bumpers >> 8) + byteOf(state.bumpers);
  data += signedWords(
      {state.x, state.y, state.steering, state.turret, state.drive_speed, state.steering_speed, state.turret_speed});
  if (with_extras) data += std::string(kExtraBytes, '\0');
  data += byteOf(int{state.drive_speed != 0} | int{state.steering_speed != 0} << 1 | int{state.turret_speed != 0} << 2);
  return data + std::string(4, '\0') + byteOf(0xFF) + byteOf(state.motor_battery);
}

std::optional<State> decodeState(std::string_view data) {
  if (data.size() != kStateBytes && data.size() != kStateBytes + kExtraBytes) return std::nullopt;
  State state{.bumpers = byteAt(data, 24) << 16 | byteAt(data, 25) << 8 | byteAt(data, 26),
              .x = signedAt(data, 27),
              .y = signedAt(data, 29),
              .steering = signedAt(data, 31),
              .turret = signedAt(data, 33),
              .drive_speed = signedAt(data, 35),
              .steering_speed = signedAt(data, 37),
              .turret_speed = signedAt(data, 39),
              .motor_battery = byteAt(data, data.size() - 1)};
  for (size_t sonar = 0; sonar < kSonarCount; ++sonar)
    state.sonars_inches[sonar] = byteAt(data, kInfraredBytes + sonar);
  return state;
}

}  // namespace cairn::devices::nomad
