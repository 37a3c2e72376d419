#pragma once

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>

#include "app/workbench/devices/drive_stick.h"
#include "devices/runtime/live_robot.h"

namespace cairn::devices {

/// Arming, steering, procedures, and what the robot says of itself.
class DriveBox : public QWidget {
  Q_OBJECT

 public:
  DriveBox();

  /// May be null. It must outlive its use.
  void setRobot(LiveRobot* robot);
  void refresh();
  /// The stick works only while this is so, and the robot is armed.
  void setSteerable(bool steerable);
  void focusStick() { stick_->setFocus(); }

 Q_SIGNALS:
  /// Before anything here arms or moves the robot.
  void controlsRequested();
  void failed(const QString& text);
  /// A procedure is about to take pictures or samples, which only a recording keeps.
  void recordingNeeded();

 private:
  void toggleArmed();
  void toggleProcedure();
  [[nodiscard]] Procedure chosenProcedure() const;

  LiveRobot* robot_ = nullptr;
  bool steerable_ = false;
  DriveStick* stick_;
  QPushButton* arm_;
  QDoubleSpinBox* limit_;
  QLabel* telemetry_;
  QComboBox* procedure_;
  QPushButton* run_;
};

}  // namespace cairn::devices
