#pragma once

#include "devices/safety/obstacle_watch.h"

namespace cairn::devices {

/// Whether a person is watching the way, or the guard must. A gamepad that has left its radio's range seems to be held
/// for some seconds more, so it is steered by hand but brakes for what the sensors see.
enum class Source { kHand, kGamepad, kAutomatic };

struct Command {
  Velocity velocity;
  Source source = Source::kAutomatic;
  /// When its source made it, not when it reached the guard.
  double issued_s = kNever;
};

/// Why a command that is in force is not obeyed.
enum class Hold { kNone, kObstacle, kUnseen, kContact, kUnchecked };
std::string_view describe(Hold hold);

/// Why it is obeyed more slowly than the limit allows.
enum class Slowing { kNone, kObstacle, kSlowLink };

struct Decision {
  Velocity velocity;
  Hold hold = Hold::kNone;
  Slowing slowing = Slowing::kNone;
};

/// Stands between every source of motion and the driver. It has no clock and does no input or output.
class Guard {
 public:
  /// With the control loop's period, a command is gone within 0.3 s.
  static constexpr double kCommandLifeS = 0.25;
  static constexpr double kSilenceS = 0.5;
  /// After its source has hung for this long, people no longer expect the robot to move on.
  static constexpr double kAbandonedS = 2;
  static constexpr double kStuckS = 2;
  /// Beyond the first lag all motion slows, and beyond the second the robot is disarmed.
  static constexpr double kUsualLagS = 0.6;
  static constexpr double kLongestLagS = 1;

  explicit Guard(const Velocity& limit) : limit_(limit) {}

  [[nodiscard]] Result<void> arm(double now_s);
  void disarm();
  [[nodiscard]] bool isArmed() const { return armed_; }
  /// Disarms because of a fault.
  void trip(std::string cause);
  /// Why it has tripped, once.
  std::optional<std::string> takeTrip();

  void setSpeedLimit(double speed_m_per_s) { limit_.forward_m_per_s = speed_m_per_s; }
  [[nodiscard]] const Velocity& limit() const { return limit_; }

  /// Until it has a watch, the guard refuses automatic motion.
  void setWatch(ObstacleWatch watch) { watch_ = std::move(watch); }
  /// While it is not known which reading is which sensor's, the guard refuses automatic motion.
  void setSensorsChecked(bool checked) { sensors_checked_ = checked; }

  /// The robot has got all that was sent up to `sent_s`, so whatever is heard from now on left it later.
  void confirm(double sent_s) { confirmed_s_ = std::max(confirmed_s_, sent_s); }
  [[nodiscard]] double confirmedS() const { return confirmed_s_; }
  void hear(const Telemetry& telemetry, double now_s);
  void hear(const Readings& readings, const Pose& odometry, double now_s);
  /// From sensors besides those of the watch. They can block a way, but never show that it is clear.
  void hearEchoes(const Rig& rig, const Readings& readings, const Pose& odometry);

  /// Replaces the command before it. Ignored while disarmed.
  void submit(const Command& command, double now_s);
  /// What the robot may do at this moment.
  Decision decide(double now_s);

 private:
  void checkVigil(double now_s);
  void checkProgress(const Velocity& velocity, double now_s);
  [[nodiscard]] Decision judgeByHand(const Velocity& velocity, double now_s);
  [[nodiscard]] double ageS(double now_s) const;
  [[nodiscard]] Decision brakeForObstacles(const Velocity& velocity, double now_s);
  [[nodiscard]] Decision judgeAutomatic(const Velocity& velocity, double now_s);

  Velocity limit_;
  ObstacleWatch watch_;
  ObstacleWatch second_watch_;
  bool sensors_checked_ = true;
  bool is_blocked_ = false;
  bool armed_ = false;
  double armed_s_ = kNever;
  std::optional<std::string> trip_;
  Command command_;
  Telemetry telemetry_;
  double heard_s_ = kNever;
  double confirmed_s_ = kNever;
  /// When the latest odometry and readings came.
  double odometry_s_ = kNever;
  double readings_s_ = kNever;
  /// How old they then were, at most.
  double odometry_age_s_ = 0;
  double readings_age_s_ = 0;
  /// Where and when the robot last moved, or had no reason to.
  Pose progress_pose_;
  double progress_s_ = kNever;
};

}  // namespace cairn::devices
