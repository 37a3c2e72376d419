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

/// A place in allDevices(). A robot needs a name here only if code must tell it from the others.
enum class RobotKind { kPioneer, kNomad200, kKhepera, kKoala, kRos, kRolland, kText };
/// Besides kNone, a place in lidar::allModels(), counted from 1.
enum class LidarKind { kNone };

/// All that Cairn knows of a kind of robot, or of a sensor that is used without one.
struct RobotTraits {
  enum class Camera { kPlain, kMirror, kStereoHead };
  enum class Role { kRobot, kSensor, kCamera };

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
  Role role = Role::kRobot;

  std::unique_ptr<Driver> (*make_driver)(const RobotSettings&, DriverHost&) = nullptr;
  /// The chassis outlives the emulator.
  std::unique_ptr<Emulator> (*make_emulator)(const TwinOptions&, Chassis&) = nullptr;
  /// Null if its twin has the sensors of `layout`.
  Rig (*emulated_rig)(const TwinOptions&) = nullptr;
};

/// The catalog: the robots, and then the sensors.
const std::vector<RobotTraits>& allDevices();
std::span<const RobotTraits> allRobots();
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
  double reach_m = 0;
  std::string columns;
  std::string mapping;
  double distance_scale = 1;
  double turn_scale = 1;
  LidarKind lidar = LidarKind::kNone;
  std::string lidar_port;
  double lidar_x_m = 0;
  double lidar_y_m = 0;
  double lidar_heading_deg = 0;
  bool lidar_upside_down = false;

  [[nodiscard]] const RobotTraits& traits() const { return traitsOf(robot); }
  /// The user's layout, or else the robot's usual one. Throws Error unless it has that many sensors.
  [[nodiscard]] Rig rig(size_t sensors) const;
  /// A ROS robot is reached by WebSocket. For the others, `host:port` and `tcp://host` mean TCP, and all else a serial
  /// port.
  [[nodiscard]] std::unique_ptr<Link> linkTo(const std::string& port) const;

  static const Schema<RobotSettings>& schema();
};

/// The driver of that kind of robot, with its lidar if it has one: at `lidar_link`, or else at its port.
/// `host` must outlive it. Throws Error.
std::unique_ptr<Driver> makeDriver(const RobotSettings& settings, DriverHost& host, std::unique_ptr<Link> lidar_link);

}  // namespace cairn::devices
