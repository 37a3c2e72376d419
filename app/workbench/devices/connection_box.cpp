#include "app/workbench/devices/connection_box.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QSettings>

#include "app/workbench/devices/device_dialogs.h"
#include "core/formats/text/qt_text.h"
#include "devices/link/serial_port.h"

namespace cairn::devices {

ConnectionBox::ConnectionBox()
    : kind_(new QComboBox),
      port_(makeListedField(
          "Port", [this] { return settings_.traits().speaks_ros ? std::vector<std::string>() : listSerialPorts(); })),
      connect_(new QPushButton("Connect")),
      twin_(new QPushButton("Simulate")),
      options_(new QPushButton("Options…")) {
  kind_->setObjectName("Robot");
  kind_->setAccessibleName("Robot");
  for (const RobotTraits& traits : allDevices()) kind_->addItem(toQt(traits.title));
  setConnected(false, std::nullopt);
  recall();

  connect(kind_, &QComboBox::currentIndexChanged, this, &ConnectionBox::recall);
  connect(twin_, &QPushButton::clicked, this, [this] { connected_ ? Q_EMIT cableToggled() : Q_EMIT twinRequested(); });
  connect(port_->lineEdit(), &QLineEdit::returnPressed, connect_, &QPushButton::click);
  connect(connect_, &QPushButton::clicked, this, [this] {
    if (connected_) return Q_EMIT disconnectRequested();
    QSettings().setValue(memoryKey() + "/port", toQt(port()));
    Q_EMIT connectRequested();
  });
  connect(options_, &QPushButton::clicked, this, [this] {
    if (const auto changed = askForSettings(this, "Robot", settings_, {})) setSettings(*changed);
  });

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  grid->addWidget(kind_, 0, 0, 1, 3);
  grid->addWidget(port_, 0, 3, 1, 3);
  grid->addWidget(connect_, 1, 0, 1, 2);
  grid->addWidget(twin_, 1, 2, 1, 2);
  grid->addWidget(options_, 1, 4, 1, 2);
}

QString ConnectionBox::memoryKey() const {
  return "robots/" + toQt(allDevices().at(static_cast<size_t>(kind_->currentIndex())).name);
}

void ConnectionBox::recall() {
  settings_ = remembered<RobotSettings>(memoryKey());
  settings_.robot = static_cast<RobotKind>(kind_->currentIndex());
  port_->setEditText(QSettings().value(memoryKey() + "/port").toString());
  const RobotTraits& traits = settings_.traits();
  port_->lineEdit()->setPlaceholderText(traits.speaks_ros ? "ws://host:9090" : "/dev/ttyUSB0");
  port_->setToolTip(
      traits.speaks_ros
          ? "The address of the robot's rosbridge"
          : toQt("A serial port" +
                 (traits.network_port > 0 ? fmt::format(", or host:{} for TCP", traits.network_port) : "")));
}

void ConnectionBox::setSettings(const RobotSettings& settings) {
  chooseKind(settings.robot);
  settings_ = settings;
  rememberValues(memoryKey(), RobotSettings::schema().valuesOf(settings_));
}

void ConnectionBox::setConnected(bool connected, std::optional<bool> plugged) {
  connected_ = connected;
  connect_->setText(connected ? "Disconnect" : "Connect");
  for (QWidget* widget : std::initializer_list<QWidget*>{kind_, port_, options_}) widget->setEnabled(!connected);
  const bool has_cable = connected && plugged;
  twin_->setEnabled(!connected || has_cable);
  twin_->setText(!has_cable ? "Simulate" : *plugged ? "Pull cable" : "Plug in");
  twin_->setToolTip(has_cable ? "Cuts the link to the twin, or restores it"
                              : "Connects to a simulated twin of this robot, which speaks the same protocol");
}

}  // namespace cairn::devices
