#include "app/workbench/devices/connection_box.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>

#include "app/workbench/devices/device_dialogs.h"
#include "app/workbench/import/import_dialog.h"
#include "core/formats/text/qt_text.h"
#include "devices/text/board_sample.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

/// A field to type a port into. Its list is made anew each time that it opens, and says what is at each port.
class PortField final : public QComboBox {
 public:
  PortField(std::function<std::vector<Port>()> list, const std::function<void(const Port&)>& use)
      : list_(std::move(list)) {
    setObjectName("Port");
    setAccessibleName("Port");
    setEditable(true);
    setInsertPolicy(NoInsert);
    setCompleter(nullptr);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    connect(this, &QComboBox::activated, this, [this, use](int row) { use(ports_.at(static_cast<size_t>(row))); });
  }

  void showPopup() override {
    const QString typed = currentText();
    clear();
    ports_ = list_();
    for (const Port& port : ports_) {
      const std::string guess = port.guess().empty() ? "" : fmt::format(" (probably {})", port.guess());
      addItem(toQt(fmt::format("{}   {}{}", port.path, port.name, guess)));
    }
    setEditText(typed);
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
    QComboBox::showPopup();
  }

 private:
  std::function<std::vector<Port>()> list_;
  std::vector<Port> ports_;
};

std::string adviceOnPort(const RobotTraits& traits) {
  if (traits.speaks_ros) return "The address of the robot's rosbridge";
  if (traits.role == RobotTraits::Role::kCamera) return "A camera's device, or a video file";
  if (traits.kind == RobotKind::kText) return "A serial port, or host:port for TCP";
  return "A serial port" + (traits.network_port > 0 ? fmt::format(", or host:{} for TCP", traits.network_port) : "");
}

}  // namespace

ConnectionBox::ConnectionBox()
    : kind_(new QComboBox),
      port_(new PortField([this] { return list_ports(); }, [this](const Port& port) { usePort(port); })),
      connect_(new QPushButton("Connect")),
      twin_(new QPushButton("Simulate")),
      options_(new QPushButton("Options…")),
      columns_(new QPushButton("Columns…")) {
  kind_->setObjectName("Robot");
  kind_->setAccessibleName("Robot");
  for (const RobotTraits& traits : allDevices()) kind_->addItem(toQt(traits.title));
  kind_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  kind_->view()->setMinimumWidth(kind_->view()->sizeHintForColumn(0) + 2 * fontMetrics().height());
  kind_->setMaxVisibleItems(kind_->count());
  columns_->setToolTip(
      plainTip("For a board that only prints numbers: listens to it, and lets you say what each value is."));

  connect(kind_, &QComboBox::currentIndexChanged, this, &ConnectionBox::recall);
  connect(twin_, &QPushButton::clicked, this, [this] { connected_ ? Q_EMIT cableToggled() : Q_EMIT twinRequested(); });
  connect(port_->lineEdit(), &QLineEdit::returnPressed, connect_, &QPushButton::click);
  connect(connect_, &QPushButton::clicked, this, [this] {
    if (connected_) return Q_EMIT disconnectRequested();
    QSettings().setValue(memoryKey() + "/port", toQt(port()));
    Q_EMIT connectRequested();
  });
  connect(columns_, &QPushButton::clicked, this, &ConnectionBox::askForColumns);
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
  grid->addWidget(columns_, 2, 4, 1, 2);
  recall();
  setConnected(false, std::nullopt);
}

QString ConnectionBox::memoryKey() const {
  return "robots/" + toQt(allDevices().at(static_cast<size_t>(kind_->currentIndex())).name);
}

void ConnectionBox::recall() {
  settings_ = remembered<RobotSettings>(memoryKey());
  settings_.robot = static_cast<RobotKind>(kind_->currentIndex());
  port_->setEditText(QSettings().value(memoryKey() + "/port").toString());
  const RobotTraits& traits = settings_.traits();
  const char* usual_port = traits.role == RobotTraits::Role::kCamera ? "/dev/video0" : "/dev/ttyUSB0";
  port_->lineEdit()->setPlaceholderText(traits.speaks_ros ? "ws://host:9090" : usual_port);
  port_->setToolTip(toQt(adviceOnPort(traits)));
  columns_->setVisible(!connected_ && settings_.robot == RobotKind::kText);
}

// It only fills in the fields. Nothing is sent before the user connects.
void ConnectionBox::usePort(const Port& port) {
  const std::vector<RobotKind> likely = port.likelyKinds();
  const bool was_used_here = QSettings().value(memoryKey() + "/port").toString() == toQt(port.path);
  if (!likely.empty() && !was_used_here && std::ranges::count(likely, settings_.robot) == 0) chooseKind(likely.front());
  port_->setEditText(toQt(port.path));
}

void ConnectionBox::askForColumns() {
  reportFailure(
      this, guarded([&] {
        if (port().empty()) throw Error("choose or type a port first");
        // The window must not be closed from within the listening's event loop.
        QDialog listening(this);
        listening.setWindowTitle("Columns");
        (new QVBoxLayout(&listening))->addWidget(plainLabel("Listening to " + toQt(port()) + "…"));
        listening.open();
        const Result<std::string> lines = text::sampleLines(*settings_.linkTo(port()));
        listening.hide();

        const QTemporaryDir folder;
        const Path sample = toPath(folder.filePath("the board's lines.csv"));
        orThrow(writeFile(sample, orThrow(lines)));
        const LogOptions before{.layout = settings_.layout, .columns = settings_.columns, .mapping = settings_.mapping};
        const auto values = ImportDialog::ask(this, sample, before.changes());
        if (!values) return;
        LogOptions options = orThrow(LogOptions::schema().changed({}, *values));
        if (options.columns.empty())
          options.columns = fmt::format("range*{}", std::ranges::count(lines->substr(0, lines->find('\n')), ',') + 1);

        const Path mapping =
            toPath(QStandardPaths::writableLocation(QStandardPaths::AppConfigLocation)) / "board-mapping.json";
        orThrow(makeFolder(mapping.parent_path()));
        orThrow(options.saveAsMapping(mapping));
        RobotSettings settings = settings_;
        settings.layout = settings.columns = "";
        settings.mapping = mapping.string();
        setSettings(settings);
      }));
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
  columns_->setVisible(!connected && settings_.robot == RobotKind::kText);
  const bool has_cable = connected && plugged;
  twin_->setEnabled(!connected || has_cable);
  twin_->setText(!has_cable ? "Simulate" : *plugged ? "Pull cable" : "Plug in");
  twin_->setToolTip(has_cable ? "Cuts the link to the twin, or restores it"
                              : "Connects to a simulated twin of this robot, which speaks the same protocol");
}

}  // namespace cairn::devices
