#pragma once

#include "core/common/drive.h"
#include "core/common/schema.h"
#include "devices/link/link.h"

namespace cairn::devices {

class Chassis;
class Driver;
class DriverHost;
class Emulator;
struct RobotSettings;
struct TwinOptions;

/// A place in allRobots(). A robot needs a name here only if code must tell it from the others.
enum class RobotKind { kPioneer, kNomad200, kKhepera, kKoala, kRos, kRolland };

/// All that Cairn knows of a kind of robot.
struct RobotTraits {
  enum class Camera { kPlain, kMirror, kStereoHead };

  RobotKind kind{};
  std::string name;
  std::string title;
  /// Empty where the robot itself says where its sensors are.
  std::string layout;
  Body body;
  /// The guard's limit until the user raises it, and the most that the user may raise it to.
  Velocity limit;
  double top_speed_m_per_s = 0;
  SerialFormat serial;
  /// Zero if there is no usual one.
  int network_port = 0;
  bool speaks_ros = false;
  /// Its twin's camera, and the size of its twin's world against a real building's.
  Camera camera = Camera::kPlain;
  double world_scale = 1;

  std::unique_ptr<Driver> (*make_driver)(const RobotSettings&, DriverHost&) = nullptr;
  /// The chassis outlives the emulator.
  std::unique_ptr<Emulator> (*make_emulator)(const TwinOptions&, Chassis&) = nullptr;
  /// Null if its twin has the sensors of `layout`.
  Rig (*emulated_rig)(const TwinOptions&) = nullptr;
};

const std::vector<RobotTraits>& allRobots();
const RobotTraits& traitsOf(RobotKind kind);
/// Holds for the robots that speak ROS, or for the others.
Parameter::Condition whenSpeakingRos(bool speaks);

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
  /// A ROS robot is reached by WebSocket. For the others, `host:port` and `tcp://host` mean TCP, and all else a serial
  /// port.
  [[nodiscard]] std::unique_ptr<Link> linkTo(const std::string& port) const;

  static const Schema<RobotSettings>& schema();
};

}  // namespace cairn::devices
