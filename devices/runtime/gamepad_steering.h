#pragma once

#include <QPointer>

#include "devices/gamepad/gamepad.h"
#include "devices/runtime/live_robot.h"

namespace cairn::devices {

/// Steers one robot by a gamepad. It runs on the robot's event loop, so the robot stops if that loop hangs.
class GamepadSteering : public QObject {
  Q_OBJECT

 public:
  static constexpr std::string_view kButtons =
      "hold a shoulder button and then push the left stick; B stops and disarms, and A marks the place";

  /// `controlled` gives the robot that has the controls, or null.
  GamepadSteering(std::unique_ptr<PadSource> source, std::function<LiveRobot*()> controlled);
  ~GamepadSteering() override { steer({}); }

  [[nodiscard]] bool hasPad() const { return pad_.instance >= 0; }

 Q_SIGNALS:
  void aboutToMove();
  /// By the stop button, or else as the pad is gone or its battery is empty. The robot has been stopped already.
  void stopped(bool by_button);
  void markPressed();
  /// A pad has come or gone, or its battery is empty.
  void noticed(const QString& text);

 private:
  void poll();
  void steer(const Velocity& shares);

  std::unique_ptr<PadSource> source_;
  std::function<LiveRobot*()> controlled_;
  QPointer<LiveRobot> robot_;
  PadState pad_;
  DeadMan dead_man_;
  Velocity shares_;
  QTimer timer_;
};

}  // namespace cairn::devices
