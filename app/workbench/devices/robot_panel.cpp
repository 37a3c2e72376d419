#include "app/workbench/devices/robot_panel.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QSettings>
#include <QStandardPaths>

#include "app/project/robots.h"
#include "app/workbench/devices/device_dialogs.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr const char* kRecordingsKey = "robots/recordings";
constexpr double kBetweenRedrawsS = 0.09;
constexpr double kWidestRingM = 5;

std::string describeStatus(const LiveRobot& robot) {
  const RobotState& state = robot.state();
  const std::string warning =
      state.may_be_moving && !state.identity.has_watchdog ? " The robot may still be moving." : "";
  if (state.phase == Phase::kConnecting) return "Connecting…";
  if (state.phase == Phase::kReconnecting) return "The link is lost; trying again." + warning;
  if (state.phase == Phase::kClosed) return "Not connected." + warning;
  std::string text = fmt::format("{}{}. {}", state.identity.simulated ? "Simulated " : "", state.identity.model,
                                 state.identity.on_lost_link);
  if (state.verdict.hold != Hold::kNone) text = fmt::format("Held: {}.", describe(state.verdict.hold));
  return text;
}

Path newRecordingFolder(const RobotTraits& traits) {
  const std::string name = traits.name + QDateTime::currentDateTime().toString("-yyyy-MM-dd-HHmmss").toStdString();
  Path folder = recordingsFolder() / name;
  for (int number = 2; isPresent(folder); ++number) folder = recordingsFolder() / fmt::format("{}-{}", name, number);
  return folder;
}

}  // namespace

Path recordingsFolder() {
  const QString usual = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Cairn recordings";
  return toPath(QSettings().value(kRecordingsKey, usual).toString());
}

void setRecordingsFolder(const Path& folder) { QSettings().setValue(kRecordingsKey, toQt(folder)); }

RobotPanel::RobotPanel(Workspace& workspace)
    : workspace_(workspace),
      connection_(new ConnectionBox),
      status_(plainLabel("Connect to a robot, or simulate one.")),
      banner_(new Banner),
      drive_(new DriveBox),
      record_(new QPushButton("Record")),
      mark_(new QPushButton("Mark")),
      new_run_(new QPushButton("New run")),
      tabs_(new QTabWidget),
      ring_(new SensorRing("Live sensors")),
      camera_(new CameraTab),
      topics_(new TopicsTab),
      traffic_(new TrafficTab) {
  status_->setObjectName("robot status");
  status_->setWordWrap(true);
  status_->setAlignment(Qt::AlignTop);
  // So that the stick does not move under the pointer when the text changes.
  status_->setFixedHeight(3 * fontMetrics().lineSpacing());
  ring_->setMinimumHeight(120);
  tabs_->addTab(ring_, "Sensors");
  tabs_->addTab(camera_, "Camera");
  tabs_->addTab(traffic_, "Traffic");
  tabs_->setTabVisible(tabs_->addTab(topics_, "Topics"), false);

  connect(connection_, &ConnectionBox::connectRequested, this, &RobotPanel::connectPort);
  connect(connection_, &ConnectionBox::twinRequested, this, [this] { connectTwin(connection_->settings().robot); });
  connect(connection_, &ConnectionBox::cableToggled, this, [this] {
    EmulatorServer& server = robot_->twin()->server();
    server.setPlugged(!server.isPlugged());
    refresh();
  });
  connect(connection_, &ConnectionBox::disconnectRequested, this, [this] { robot_->leave(); });
  connect(drive_, &DriveBox::failed, this, [this](const QString& text) { tell(text, Banner::Tone::kProblem); });
  connect(drive_, &DriveBox::recordingNeeded, this, [this] {
    if (!robot_->isRecording()) toggleRecording();
    if (!robot_->isRecording()) robot_->endProcedure();
  });
  connect(topics_, &TopicsTab::resubscribeRequested, this, [this] { robot_->resubscribe(); });
  connect(topics_, &TopicsTab::useRequested, this, [this] {
    if (robot_->twin() != nullptr) return tell("a twin has only one choice of topics", Banner::Tone::kNote);
    connection_->setSettings(topics_->withTicked(connection_->settings()));
    connectPort();
  });

  connect(&workspace_.runs(), &Runs::markRequested, this, [this] {
    const RunEntry* run = workspace_.runs().current();
    if (run == nullptr || run->id != run_) return;
    if (const auto name = robot_->mark()) tell(toQt(*name) + " is set", Banner::Tone::kNote);
  });

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(6, 4, 6, 4);
  column->setSpacing(4);
  column->addWidget(connection_);
  column->addWidget(status_);
  column->addWidget(drive_);
  column->addLayout(makeRunRow());
  column->addWidget(banner_);
  column->addWidget(tabs_, 1);
  release();
}

RobotPanel::~RobotPanel() {
  // Later, because the pages that would be told may be half destroyed if the whole window is going.
  Runs& runs = workspace_.runs();
  QMetaObject::invokeMethod(
      &runs, [&runs, run = std::exchange(run_, ItemId::kNone)] { runs.removeLive(run); }, Qt::QueuedConnection);
  release();
}

QLayout* RobotPanel::makeRunRow() {
  record_->setToolTip(plainTip("Saves this run, from its first reading on, to a folder of plain files."));
  mark_->setToolTip("Marks the robot's place on the plan and in the recording (X)");
  new_run_->setToolTip("Forgets the readings so far");
  connect(record_, &QPushButton::clicked, this, &RobotPanel::toggleRecording);
  connect(mark_, &QPushButton::clicked, this, &RobotPanel::markPlace);
  connect(new_run_, &QPushButton::clicked, this, [this] {
    if (const auto started = robot_->startNewRun(); !started) tell(started.error().what(), Banner::Tone::kProblem);
  });
  auto* row = new QHBoxLayout;
  for (QPushButton* button : {record_, mark_, new_run_}) row->addWidget(button);
  return row;
}

QString RobotPanel::title() const {
  if (!robot_) return "Robot";
  const QString name = toQt(robot_->settings().traits().title).section(" 2-DX", 0, 0);
  return robot_->twin() != nullptr || robot_->state().identity.simulated ? name + " (simulated)" : name;
}

void RobotPanel::tell(const QString& text, Banner::Tone tone, const std::vector<Banner::Remedy>& remedies) {
  banner_->say({});
  banner_->say(asSentence(text), tone, remedies);
  // This panel may be behind another.
  Q_EMIT workspace_.announced(title() + ": " + text);
}

void RobotPanel::connectPort() {
  if (connection_->port().empty()) return tell("choose or type a port first", Banner::Tone::kProblem);
  adopt([this] { return std::make_unique<LiveRobot>(connection_->settings(), connection_->port()); });
}

void RobotPanel::connectTwin(RobotKind kind) {
  connection_->chooseKind(kind);
  adopt([kind] { return std::make_unique<LiveRobot>(TwinOptions{kind}); });
}

void RobotPanel::release() {
  drive_->setRobot(nullptr);
  camera_->setRobot(nullptr);
  robot_.reset();
  workspace_.runs().removeLive(std::exchange(run_, ItemId::kNone));
  published_ = {};
  ring_->clear();
  traffic_->clear();
  topics_->refresh({});
  banner_->say({});
  for (QPushButton* button : {record_, mark_, new_run_}) button->setEnabled(false);
}

void RobotPanel::adopt(const std::function<std::unique_ptr<LiveRobot>()>& make) {
  release();
  if (const auto made = guarded([&] { robot_ = make(); }); !made)
    return tell(made.error().what(), Banner::Tone::kProblem);
  LiveRobot* robot = robot_.get();
  drive_->setRobot(robot);
  camera_->setRobot(robot);
  tabs_->setTabVisible(tabs_->indexOf(topics_), robot->settings().traits().speaks_ros);
  connect(robot, &LiveRobot::updated, this, &RobotPanel::refresh);
  connect(robot, &LiveRobot::noticed, this, [this](const QString& text) { tell(text, Banner::Tone::kProblem); });
  connect(robot, &LiveRobot::recordingFailed, this, [this](const QString& text) {
    tell(text, Banner::Tone::kProblem);
    Q_EMIT workspace_.failed(asSentence(text));
  });
  connect(robot, &LiveRobot::procedureEnded, this,
          [this](const Ending& ending) { tell("the procedure has ended: " + toQt(ending.text), Banner::Tone::kNote); });
  connect(robot, &LiveRobot::devicesChanged, this, [this, robot] {
    workspace_.runs().setDevices(run_, robot->cameraState() ? robot->frames() : nullptr, robot->head());
  });
  refresh();
}

void RobotPanel::refresh() {
  const RobotState& state = robot_->state();
  const bool closed = state.phase == Phase::kClosed;
  if (state.armed && !was_armed_) banner_->say({});
  was_armed_ = state.armed;
  if (closed && robot_->isRecording()) toggleRecording();
  if (closed && robot_->cameraState()) robot_->connectCamera({});
  if (closed && robot_->head()) robot_->connectHead(std::nullopt);

  SimulatedRobot* twin = robot_->twin();
  connection_->setConnected(!closed, twin != nullptr ? std::optional(twin->server().isPlugged()) : std::nullopt);
  status_->setText(toQt(describeStatus(*robot_)));
  drive_->refresh();
  record_->setText(robot_->isRecording() ? "End recording" : closed ? "Save run" : "Record");
  record_->setEnabled(!state.log.empty() || robot_->isRecording());
  mark_->setEnabled(!closed && !state.log.empty());
  new_run_->setEnabled(!closed && !state.log.empty());
  camera_->setEnabled(!closed);
  camera_->refresh();
  traffic_->refresh(robot_->traffic());
  topics_->refresh(state.topics);
  if (steadyS() - published_s_ > kBetweenRedrawsS) publishRun();
  Q_EMIT updated();
}

void RobotPanel::publishRun() {
  const RobotState& state = robot_->state();
  const RangeLog& log = state.log;
  published_s_ = steadyS();
  if (log.empty()) return;
  if (state.started_s + log.timesS().back() < steadyS() - Readings::kKeptS) {
    ring_->clear();
  } else if (ring_->isVisible()) {
    ring_->setReadings(log.rig(), log.rangesM(log.size() - 1), std::min(log.rig().reach_m, kWidestRingM));
  }
  if (log.isSameRun(published_) && log.size() == published_.size()) return;
  Runs& runs = workspace_.runs();
  if (!log.isSameRun(published_)) {
    runs.removeLive(run_);
    run_ = runs.addLive(title().toStdString(), robot_->cameraState() ? robot_->frames() : nullptr, robot_->head());
    workspace_.robots().add(run_, *robot_);
  }
  published_ = log;
  runs.publish(run_, log);
}

void RobotPanel::toggleRecording() {
  if (robot_->isRecording()) {
    if (const auto stopped = robot_->stopRecording(); !stopped)
      return tell(stopped.error().what(), Banner::Tone::kProblem);
    const Banner::Remedy open{"Open", [this, folder = recording_] { Q_EMIT openRequested(folder); }};
    // After a lost link, the banner has something more urgent to say.
    if (!robot_->state().may_be_moving || robot_->state().phase != Phase::kClosed) {
      tell("recorded in " + toQt(recording_), Banner::Tone::kNote, {open});
    }
    return;
  }
  recording_ = newRecordingFolder(robot_->settings().traits());
  const auto started = robot_->startRecording(recording_, camera_->recordsEveryFrame());
  if (!started) Q_EMIT workspace_.failed(asSentence(started.error().what()));
}

void RobotPanel::markPlace() {
  if (workspace_.runs().current() != workspace_.runs().find(run_)) workspace_.runs().setCurrent(run_);
  Q_EMIT workspace_.runs().markRequested();
}

}  // namespace cairn::devices
