#pragma once

#include "devices/link/bytes.h"

namespace cairn::devices {

namespace ptu {

struct Reply {
  enum class Kind { kNoise, kDone, kRefused };

  Kind kind = Kind::kNoise;
  std::optional<double> number;
  /// An axis struck its end stop, which may be told in the middle of any line.
  bool hit_limit = false;
};

/// Takes terse and wordy replies, with or without the echo of the command.
Reply decodeReply(std::string line);

}  // namespace ptu

namespace maestro {

enum class Op { kTarget = 0x84, kSpeed = 0x87, kPosition = 0x90, kErrors = 0xA1 };

/// Pulse widths are in quarters of a microsecond.
inline constexpr double kStepsPerUs = 4;

std::string command(Op op);
std::string command(Op op, int channel);
std::string command(Op op, int channel, int value);

}  // namespace maestro

}  // namespace cairn::devices
