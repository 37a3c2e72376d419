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

  explicit GamepadSteering(std::unique_ptr<PadSource> source);
  ~GamepadSteering() override { setRobot(nullptr); }

  /// May be null. The robot before it is let go.
  void setRobot(LiveRobot* robot);
  [[nodiscard]] bool hasPad() const { return pad_.instance >= 0; }

 Q_SIGNALS:
  /// The robot has been stopped already.
  void stopPressed();
  void markPressed();
  /// A pad has come or gone, or its battery is empty.
  void noticed(const QString& text);

 private:
  void poll();
  void steer(const Velocity& shares);

  std::unique_ptr<PadSource> source_;
  QPointer<LiveRobot> robot_;
  PadState pad_;
  DeadMan dead_man_;
  Velocity shares_;
  QTimer timer_;
};

}  // namespace cairn::devices
