#pragma once

#include <vector>

#include "core/common/geometry.h"
#include "devices/link/bytes.h"

// The packets of P2OS, AROS and ARCOS.
namespace cairn::devices::pioneer {

/// The first three numbers mean the sync steps before the handshake, and pulse, open and close after it.
enum class Op {
  kSync0 = 0,
  kSync1 = 1,
  kSync2 = 2,
  kOpen = 1,
  kClose = 2,
  kEnable = 4,
  kSetOrigin = 7,
  kSpeed = 11,
  kConfig = 18,
  kTurn = 21,
  kSonar = 28,
  kStop = 29,
  kWheelSpeeds = 32,
  kSelectPort = 35,
  kEmergencyStop = 55
};

inline constexpr double kHeadingStepRad = 2 * kPi / 4096;
/// The type of the packet that answers Op::kConfig.
inline constexpr int kConfigPacket = 0x20;
/// They count from 1.
inline constexpr int kAnaloguePorts = 5;
/// As delivered.
inline constexpr double kWatchdogS = 2;
inline constexpr int kPositionWrap = 32'768;

std::string frameOf(std::string_view payload);
std::optional<size_t> probeFrame(std::string_view bytes);
std::string_view payloadOf(std::string_view frame);

std::string command(Op op);
std::string command(Op op, int argument);
/// The integer argument of a command's payload, if it has one.
std::optional<int> argumentOf(std::string_view payload);

/// The answer to the last sync step.
struct Greeting {
  std::string name;
  std::string family;
  std::string subclass;
};
std::string encode(const Greeting& greeting);
std::optional<Greeting> decodeGreeting(std::string_view payload);

/// The standard status packet, in the robot's own units.
struct Status {
  struct Sonar {
    int number;
    int range;
  };

  int x = 0;
  int y = 0;
  int heading = 0;
  int left_mm_per_s = 0;
  int right_mm_per_s = 0;
  int battery_dv = 0;
  bool left_stalled = false;
  bool right_stalled = false;
  int rear_bumpers = 0;
  int front_bumpers = 0;
  int flags = 0;
  /// Only those that are new.
  std::vector<Sonar> sonars;
  /// The one that was last selected.
  int analogue_port = 0;
};
bool isStatus(std::string_view payload);
std::string encode(const Status& status);
std::optional<Status> decodeStatus(std::string_view payload);

/// The travel between two position counts, across the wrap.
int countsBetween(int earlier, int later);

struct Factors {
  std::string_view subclass;
  double distance_mm;
  double range_mm;
  /// Radians a second, for each mm/s by which a wheel differs from the mean of both.
  double turn;
};
/// Nothing for a subclass that is not known: range factors differ 3.7-fold, so none is guessed.
std::optional<Factors> factorsOf(std::string_view subclass);

}  // namespace cairn::devices::pioneer
