#pragma once

#include <QComboBox>
#include <QPushButton>

#include "devices/robot/ports.h"

namespace cairn::devices {

/// Which robot or sensor, at which port. What was last used is remembered for each kind of robot.
class ConnectionBox : public QWidget {
  Q_OBJECT

 public:
  ConnectionBox();

  /// Where the list of ports comes from, each time that it opens.
  std::function<std::vector<Port>()> list_ports = listPorts;

  [[nodiscard]] const RobotSettings& settings() const { return settings_; }
  void setSettings(const RobotSettings& settings);
  void chooseKind(RobotKind kind) { kind_->setCurrentIndex(static_cast<int>(kind)); }
  [[nodiscard]] std::string port() const { return port_->currentText().trimmed().toStdString(); }
  /// `plugged` is given only for a twin, whose cable can be pulled.
  void setConnected(bool connected, std::optional<bool> plugged);

 Q_SIGNALS:
  void connectRequested();
  void twinRequested();
  void cableToggled();
  void disconnectRequested();

 private:
  [[nodiscard]] QString memoryKey() const;
  void recall();
  void usePort(const Port& port);
  void askForColumns();

  RobotSettings settings_;
  bool connected_ = false;
  QComboBox* kind_;
  QComboBox* port_;
  QPushButton* connect_;
  QPushButton* twin_;
  QPushButton* options_;
  QPushButton* columns_;
};

}  // namespace cairn::devices
