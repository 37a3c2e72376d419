#pragma once

#include "core/common/drive.h"
#include "core/common/schema.h"
#include "devices/link/link.h"

namespace cairn::devices {

enum class RobotKind { kPioneer, kNomad200, kKhepera, kKoala, kRos, kRolland };

/// What is fixed for a kind of robot.
struct RobotTraits {
  enum class Camera { kPlain, kMirror, kStereoHead };

  RobotKind kind;
  std::string name;
  std::string title;
  /// Empty where the robot itself says where its sensors are.
  std::string layout;
  Body body;
  /// The guard's limit until the user raises it, and the most that the user may raise it to.
  Velocity limit;
  double top_speed_m_per_s;
  SerialFormat serial;
  /// Zero if there is no usual one.
  int network_port;
  Camera camera;

  [[nodiscard]] bool speaksRos() const { return kind == RobotKind::kRos || kind == RobotKind::kRolland; }
};

const std::vector<RobotTraits>& allRobots();
const RobotTraits& traitsOf(RobotKind kind);

/// How to talk to one robot. Zero or empty means what is usual for its kind.
struct RobotSettings {
  enum class DriveMessage { kAuto, kTwist, kTwistStamped };

  RobotKind robot = RobotKind::kPioneer;
  int baud = 0;
  std::string layout;
  double track_mm = 0;
  double pulse_mm = 0;
  std::string topics;
  std::string drive_topic;
  DriveMessage drive_message = DriveMessage::kAuto;
  double radius_m = 0;

  [[nodiscard]] const RobotTraits& traits() const { return traitsOf(robot); }
  /// The user's layout, or else the robot's usual one. Throws Error unless it has that many sensors.
  [[nodiscard]] Rig rig(size_t sensors) const;

  static const Schema<RobotSettings>& schema();
};

}  // namespace cairn::devices
