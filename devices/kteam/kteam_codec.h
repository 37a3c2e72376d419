#pragma once

#include "devices/robot/robot_settings.h"

// SerCom: a letter and some numbers on a line, answered by the same letter in lower case.
namespace cairn::devices::kteam {

/// A wheel's speed is in pulses per this period.
inline constexpr double kSpeedPeriodS = 0.01;

/// What the emulator gives as its versions. No robot has them.
inline constexpr std::string_view kSimulatorVersions = "0.01,0.01";

struct Line {
  char letter = 0;
  std::vector<double> numbers;

  bool operator==(const Line&) const = default;
};

std::string encode(const Line& line);
/// Nothing for start-up text, error text and other dialects.
std::optional<Line> decodeLine(std::string_view text);

struct Wheels {
  double left = 0;
  double right = 0;
};

/// The geometry of a Khepera or a Koala.
struct Gearing {
  double pulse_m;
  double track_m;
  size_t sensors;

  static Gearing of(const RobotSettings& settings);

  /// Whole numbers, whose mean never exceeds what was asked.
  [[nodiscard]] Wheels speedsFor(const Velocity& velocity) const;
  [[nodiscard]] Velocity velocityOf(const Wheels& speeds) const;
  [[nodiscard]] Pose movedBy(const Pose& pose, const Wheels& pulses) const;
};

/// Proximity grows as an obstacle nears, and depends on its colour and on the light. So this curve, a square law that
/// ends at the reach, gives only a rough range.
float rangeOfProximity(double proximity, double reach_m);
int proximityOfRange(double range_m, double reach_m);

}  // namespace cairn::devices::kteam
