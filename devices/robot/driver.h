#pragma once

#include "core/formats/ros/topics.h"
#include "devices/robot/robot_settings.h"
#include "devices/robot/telemetry.h"

namespace cairn::devices {

/// How an emulator makes itself known, where its protocol has room for a name.
inline constexpr std::string_view kSimulatorName = "cairn_simulator";

/// What a robot has turned out to be.
struct Identity {
  std::string model;
  /// What happens if the link is lost while the robot moves, in words for the user.
  std::string on_lost_link;
  /// It stops by itself when no more commands come.
  bool has_watchdog = false;
  /// For how long it then goes on; without a watchdog, the usual time.
  double roll_s = 0.5;
  /// Not empty for one that must not be armed: why, in words for the user.
  std::string watch_only_because;
  /// It is not known for sure which of its readings is which sensor's.
  bool sensor_order_assumed = false;
  bool simulated = false;
  Body body;
  /// How old a range reading may be when the robot sends it.
  double sensor_delay_s = 0;
};

struct TopicState {
  ros::Topic topic;
  bool used = false;
  /// When its last message came.
  double heard_s = kNever;
};

/// What a driver may do. It has no other way to the link, and no other source of speeds.
class DriverHost {
 public:
  virtual ~DriverHost() = default;

  [[nodiscard]] virtual double nowS() const = 0;
  [[nodiscard]] virtual Link::Nature linkNature() const = 0;
  [[nodiscard]] virtual bool isLinkClear() const = 0;
  virtual void send(std::string_view bytes) = 0;
  /// Asks the guard. The answer must be sent at once or not at all.
  virtual Velocity allowedVelocity() = 0;
  /// The robot has shown that it got all that was sent up to `sent_s`. This is how the guard knows the age of its last
  /// command, and of all that is reported afterwards. A driver must call it several times a second, moving or not.
  virtual void confirm(double sent_s) = 0;

  /// The handshake is over, and the robot may be armed.
  virtual void identified(const Identity& identity) = 0;
  /// Comes after identified() and before any readings.
  virtual void described(const Rig& rig, bool mounting_known) = 0;
  /// Odometry runs on across a lost link. If the robot was restarted meanwhile, it begins at zero again.
  virtual void report(const Telemetry& telemetry) = 0;
  /// One record. A robot without odometry gives no pose.
  virtual void report(const Readings& readings, const std::optional<Pose>& odometry) = 0;
  /// From more sensors than the described ones. They are not logged, and can only hold the robot back.
  virtual void reportEchoes(const Rig& rig, const Readings& readings, const Pose& odometry) = 0;
  virtual void countBadPackets(int count) = 0;
  virtual void notify(const std::string& text) = 0;
};

/// One robot's protocol, without clock, port or thread. start(), receive() and tick() throw Error to refuse the robot.
class Driver {
 public:
  virtual ~Driver() = default;

  /// The link has opened, perhaps not for the first time.
  virtual void start() = 0;
  virtual void receive(std::string_view bytes) = 0;
  /// The far end of the link, which need not be the robot, has got all that was sent up to `sent_s`.
  virtual void linkAnswered(double /*sent_s*/) {}
  /// Called about 100 times a second.
  virtual void tick() = 0;

  virtual void prepareToMove() {}
  /// Sends a stop now, whatever else is under way.
  virtual void stop() = 0;
  /// The link is about to close.
  virtual void leave() {}
  /// A stop to write to the link if the program crashes or is killed while the robot is armed.
  [[nodiscard]] virtual std::string lastWords() const { return {}; }

  [[nodiscard]] virtual std::vector<TopicState> topics() const { return {}; }
  virtual void resubscribe() {}
};

}  // namespace cairn::devices
