#pragma once

#include <array>

#include "core/common/drive.h"
#include "devices/link/bytes.h"

// The direct host protocol of the Nomad 200. Lengths are in tenths of an inch, angles in tenths of a degree.
namespace cairn::devices::nomad {

enum class Type {
  kAccelerations = 1,
  kSpeeds = 5,
  kMask = 6,
  kState = 7,
  kRefusal = 8,
  kStop = 9,
  kLimp = 10,
  kSetPosition = 12,
  kZero = 13,
  kSonarOrder = 15,
  kWatchdog = 18,
  kSonars = 20,
  kReadSpeeds = 22,
  kSetAngles = 30
};

inline constexpr double kLengthStepM = 0.00254;
inline constexpr double kAngleStepRad = radians(0.1);
inline constexpr double kInchM = 0.0254;
inline constexpr size_t kSonarCount = 16;
inline constexpr int kNoEchoInches = 255;
/// Over TCP, the robot begins with this many bytes outside any frame.
inline constexpr size_t kGreetingBytes = 11;
/// How the emulator's greeting ends.
inline constexpr std::string_view kSimulatorSign = "SIM";

std::string frameOf(Type type, std::string_view data = {});
std::optional<size_t> probeFrame(std::string_view bytes);
Type typeOf(std::string_view frame);
std::string_view dataOf(std::string_view frame);

/// Signed numbers are sign and magnitude.
std::string signedWords(std::initializer_list<int> values);
int signedAt(std::string_view data, size_t at);

/// The turret turns with the steering, so that the sonars keep their bearings.
std::string speedsRequest(const Velocity& velocity);
Velocity velocityOf(int drive, int steering, int turret);
/// Every field, with or without laser and compass.
std::string maskRequest(bool with_extras);
/// The sonars fire in order, one every `interval_steps` x 4 ms.
std::string sonarOrderRequest(int interval_steps);

struct State {
  std::array<int, kSonarCount> sonars_inches{};
  int bumpers = 0;
  int x = 0;
  int y = 0;
  int steering = 0;
  int turret = 0;
  int drive_speed = 0;
  int steering_speed = 0;
  int turret_speed = 0;
  int motor_battery = 0;

  [[nodiscard]] double motorVolts() const { return (2 + 3 * motor_battery / 255.0) * 12.85 / 5; }
};
std::string encode(const State& state, bool with_extras);
/// Nothing unless the data has the length that maskRequest() leads to. A Scout's has not.
std::optional<State> decodeState(std::string_view data);

}  // namespace cairn::devices::nomad
