#pragma once

#include "devices/emulation/emulator.h"
#include "devices/lidar/sweep.h"
#include "devices/robot/driver.h"

// Spinning USB lidars, carried alone or added to a robot.
namespace cairn::devices::lidar {

/// One maker's protocol, without clock, port or thread. The calls that return text return the bytes to send.
class Protocol {
 public:
  virtual ~Protocol() = default;

  /// Called about 100 times a second, from the opening of the port on. Throws Error to refuse the lidar.
  virtual std::string tick(double /*now_s*/) { return {}; }
  virtual std::vector<Sample> receive(std::string_view bytes) = 0;
  [[nodiscard]] virtual std::string farewell() const { return {}; }
  /// How many stretches of noise were skipped since the last call.
  virtual int takeFaults() = 0;
};

struct Model {
  std::string name;
  std::string title;
  SerialFormat serial;
  double reach_m = 0;
  /// What an RPLIDAR says that it is.
  int code = 0;
  double turns_per_s = 0;
  double samples_per_s = 0;
  std::unique_ptr<Protocol> (*make_protocol)() = nullptr;
  /// It sees from `mounting` on the chassis, which outlives it and which it does not move.
  std::unique_ptr<Emulator> (*make_emulator)(const Model&, const Chassis&, const Mounting&) = nullptr;
};

const std::vector<Model>& allModels();
/// Throws Error for kNone.
const Model& modelOf(LidarKind kind);
/// Of the lidar that the settings add to their robot.
Mounting mountingOf(const RobotSettings& settings, const Body& robot);

/// The entry of the catalog for this lidar in someone's hands. Its motion comes from its scans.
RobotTraits carried(const Model& model);

/// The robot's driver, with the lidar of the settings in place of the robot's own range sensors.
std::unique_ptr<Driver> withLidar(const RobotSettings& settings, DriverHost& host, std::unique_ptr<Link> lidar_link);

}  // namespace cairn::devices::lidar
