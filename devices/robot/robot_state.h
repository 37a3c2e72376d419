#pragma once

#include "devices/robot/driver.h"
#include "devices/safety/guard.h"
#include "devices/safety/sensor_check.h"

namespace cairn::devices {

enum class Phase { kConnecting, kConnected, kReconnecting, kClosed };

struct LinkHealth {
  /// Of telemetry, or of range readings where there is none.
  double rate_hz = 0;
  double heard_s = kNever;
  /// How long ago the newest message was sent that the robot is known to have got. No reading waited longer in the
  /// link.
  double lag_s = 0;
  int bad_packets = 0;
};

/// All that is known of one robot at one moment. Times are on steadyS(), except in the log.
struct RobotState {
  Phase phase = Phase::kConnecting;
  /// Why the link is closed or lost; empty if the user closed it.
  std::string failure;
  Identity identity;
  LinkHealth health;
  std::vector<TopicState> topics;

  bool armed = false;
  /// Why the robot was last disarmed; empty if by the user.
  std::string disarmed_because;
  Velocity limit;
  Decision verdict;
  /// Motion was sent, and the robot has not shown since that it got a stop and stands.
  bool may_be_moving = false;
  /// By its latest telemetry.
  bool stands = true;
  /// Empty unless a check has found it. The readings are already in this order.
  SensorOrder sensor_order;

  /// Nothing from a robot without odometry.
  std::optional<Telemetry> telemetry;
  Readings readings;
  /// Its times count from `started_s`.
  RangeLog log;
  double started_s = 0;
};

}  // namespace cairn::devices
