#pragma once

#include <utility>

#include "devices/emulation/chassis.h"
#include "devices/robot/robot_settings.h"

namespace cairn::devices {

/// The device's side of a protocol, without clock, port or thread.
class Emulator {
 public:
  /// A pseudo-terminal has only client 0.
  using Client = int;
  struct Output {
    Client client;
    std::string bytes;
  };

  virtual ~Emulator() = default;

  /// Only over a network.
  virtual void welcome(Client /*client*/) {}
  virtual void dismiss(Client /*client*/) {}
  virtual void receive(Client client, std::string_view bytes) = 0;
  /// Called about 100 times a second, and before the first receive().
  virtual void advanceTo(double time_s) = 0;

  std::vector<Output> takeOutput() { return std::exchange(output_, {}); }

 protected:
  void send(Client client, std::string bytes) { output_.push_back({client, std::move(bytes)}); }

 private:
  std::vector<Output> output_;
};

/// Which robot to simulate, and where.
struct TwinOptions {
  RobotKind robot = RobotKind::kPioneer;
  std::string world = "a";
  /// Takes the place of `world`, for a plan that is already open.
  std::shared_ptr<const sim::World> made_world;
  /// X,Y,DEG; empty for where the world says.
  std::string start;
  /// In multiples of the usual.
  double drift = 1;
  /// The file for the true poses, if any.
  std::string truth;
  /// For a Pioneer or a Nomad: TCP in place of a pseudo-terminal.
  bool tcp = false;
  std::string subclass = "p2dx";
  bool rear_sonars = true;
  bool ros2 = true;
  bool twist_stamped = false;
  bool rosapi = true;
  /// One more emulator, at a port of its own, that sees from the robot's turning point.
  LidarKind lidar = LidarKind::kNone;

  static const Schema<TwinOptions>& schema();
};

}  // namespace cairn::devices
