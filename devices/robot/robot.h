#pragma once

#include <QThread>
#include <condition_variable>

#include "devices/robot/session.h"

namespace cairn::devices {

/// A robot, on a thread that owns its port and expires its commands. May be used from any thread.
class Robot {
 public:
  /// Starts to connect.
  Robot(const RobotSettings& settings, const std::string& port);
  Robot(const Robot&) = delete;
  Robot& operator=(const Robot&) = delete;
  /// Leaves, and waits until the link is closed.
  ~Robot();

  [[nodiscard]] Result<void> arm();
  /// Must be called again within Guard::kCommandLifeS for the robot to keep moving.
  void drive(const Velocity& velocity, Source source, double issued_s = steadyS());
  /// Stops and disarms.
  void stop(const std::string& cause = {});
  void setSpeedLimit(double speed_m_per_s);
  /// Also starts a new run.
  void setSensorOrder(const SensorOrder& order);
  void startNewRun();
  void resubscribe();
  /// Stops, and closes the link once the robot has confirmed.
  void leave();

  [[nodiscard]] RobotState state() const;
  /// False if it did not come true in time.
  bool await(const std::function<bool(const RobotState&)>& condition, double timeout_s) const;
  std::vector<std::string> takeNotices();
  [[nodiscard]] const TrafficLog& traffic() const { return traffic_; }

 private:
  void post(std::function<void(Session&)> work, Qt::ConnectionType type = Qt::QueuedConnection);
  void publish();

  TrafficLog traffic_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  RobotState state_;
  std::vector<std::string> notices_;

  QThread thread_;
  /// Lives on the thread, and is the only one to touch the session.
  QObject* worker_;
  std::unique_ptr<Session> session_;
  std::optional<LastAction> last_stop_;
  std::optional<LastAction> last_wait_;
};

}  // namespace cairn::devices
