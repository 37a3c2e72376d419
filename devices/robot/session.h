#pragma once

#include "devices/link/traffic_log.h"
#include "devices/robot/robot_state.h"
#include "devices/safety/last_stop.h"

namespace cairn::devices {

/// One robot's control loop: it keeps the link up, puts the guard in front of the driver, and keeps the log.
/// All of it runs on one thread, and nothing in it waits.
class Session final : private DriverHost, private Link::Listener {
 public:
  /// `traffic` must outlive this. `lidar_link` takes the place of the settings' lidar port.
  Session(const RobotSettings& settings, std::unique_ptr<Link> link, Clock clock, TrafficLog& traffic,
          std::unique_ptr<Link> lidar_link = {});
  ~Session() override;

  /// To be called about 100 times a second. The first call opens the link.
  void tick();

  [[nodiscard]] Result<void> arm();
  /// Also sends a stop. `cause` is empty if the user asked for it.
  void disarm(const std::string& cause = {});
  void submit(const Command& command);
  /// Kept within what the robot can do.
  void setSpeedLimit(double speed_m_per_s);
  /// Takes what a SensorCheck has found, and starts a new run.
  void setSensorOrder(SensorOrder order);
  void startNewRun();
  void resubscribe();
  /// Stops the robot, waits a while for it to confirm, and closes the link.
  void leave();

  [[nodiscard]] const RobotState& state();
  /// What the user should be told, each thing once.
  std::vector<std::string> takeNotices();

 private:
  enum class Stage { kWaiting, kOpening, kGreeting, kRunning, kStopping, kDraining, kClosed };

  [[nodiscard]] double nowS() const override { return clock_(); }
  [[nodiscard]] Link::Nature linkNature() const override { return link_->nature(); }
  [[nodiscard]] bool isLinkClear() const override { return link_->isClear(); }
  void send(std::string_view bytes) override;
  Velocity allowedVelocity() override;
  void confirm(double sent_s) override { guard_.confirm(std::min(sent_s, nowS())); }
  void identified(const Identity& identity) override;
  void described(const Rig& rig, bool mounting_known) override;
  void report(const Telemetry& telemetry) override;
  void report(const Readings& sent, const std::optional<Pose>& odometry) override;
  void reportEchoes(const Rig& rig, const Readings& readings, const Pose& odometry) override;
  void countBadPackets(int count) override { state_.health.bad_packets += count; }
  void notify(const std::string& text) override;

  void onOpened() override;
  void onReceived(std::string_view bytes) override;
  void onAnswered(double sent_s) override;
  void onFailed(const std::string& cause) override;

  void enter(Stage stage);
  [[nodiscard]] bool isTalking() const;
  void advanceStage();
  void callDriver(const std::function<void()>& call);
  void enforce();
  void sendStop();
  void watchStop(const Telemetry& telemetry);
  void leaveLastWords();
  void lose(const std::string& cause, bool link_failed);
  void closeLink();
  void finish();
  void countMessage();
  Pose continued(const Pose& odometry);

  RobotSettings settings_;
  std::unique_ptr<Link> link_;
  Clock clock_;
  TrafficLog& traffic_;
  std::unique_ptr<Driver> driver_;
  Guard guard_;
  std::optional<LastWords> last_words_;
  RobotState state_;
  std::vector<std::string> notices_;

  Stage stage_ = Stage::kWaiting;
  double stage_since_s_ = kNever;
  double link_heard_s_ = kNever;
  double link_clear_s_ = kNever;
  /// Links fail from within calls to them, so a failure is acted on at the next tick.
  std::optional<std::string> link_failure_;
  /// The last speeds sent were not zero.
  bool moving_ = false;
  /// The first and the latest stop since then, on this link.
  std::optional<double> first_stop_s_;
  double stop_sent_s_ = kNever;
  /// In a row, and sent after the robot got that first stop.
  int standing_reports_ = 0;
  double rate_since_s_ = 0;
  int messages_ = 0;
  /// Where the driver's odometry lies in the run's. Nothing until the first pose after connecting.
  Pose odometry_origin_;
  bool has_just_opened_ = false;
};

}  // namespace cairn::devices
