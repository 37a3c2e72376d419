#include "app/workbench/devices/robot_panel.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>

#include "app/project/robots.h"
#include "app/workbench/devices/device_dialogs.h"
#include "app/workbench/devices/sensor_check_dialog.h"
#include "core/formats/text/qt_text.h"
#include "devices/robot/activity.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr const char* kRecordingsKey = "robots/recordings";
constexpr double kBetweenRedrawsS = 0.09;
constexpr double kWidestRingM = 5;
// Less is not worth a question: the robot was only switched on and tried.
constexpr double kWorthKeepingM = 0.3;
constexpr size_t kWorthKeepingRecords = 300;

bool isLoneCamera(const LiveRobot& robot) { return robot.settings().traits().role == RobotTraits::Role::kCamera; }

std::string describeStatus(const RobotState& state) {
  if (state.identity.model.empty()) return state.phase == Phase::kClosed ? "Not connected." : "Connecting…";
  return fmt::format("{}{}. {}", state.identity.simulated ? "Simulated " : "", state.identity.model,
                     state.identity.on_lost_link);
}

/// However long a word in it is, it does not push the buttons out of the panel.
void keepWithinPanel(QWidget& widget) {
  QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Minimum);
  policy.setHeightForWidth(true);
  widget.setSizePolicy(policy);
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
      status_(plainLabel("Connect to a robot or a sensor, or simulate one.")),
      banner_(new Banner),
      drive_(new DriveBox),
      record_(new QPushButton("Record")),
      mark_(new QPushButton("Mark")),
      new_run_(new QPushButton("New run")),
      check_(new QPushButton("Check sensors…")),
      tabs_(new QTabWidget),
      ring_(new SensorRing("Live sensors")),
      camera_(new CameraTab),
      topics_(new TopicsTab),
      traffic_(new TrafficTab) {
  status_->setObjectName("robot status");
  status_->setWordWrap(true);
  status_->setAlignment(Qt::AlignTop);
  keepWithinPanel(*status_);
  keepWithinPanel(*banner_);
  check_->setToolTip("Finds out which reading is which sensor's. Automatic motion needs that once.");
  connect(check_, &QPushButton::clicked, this, &RobotPanel::checkSensors);
  ring_->setMinimumHeight(120);
  tabs_->addTab(ring_, "Sensors");
  tabs_->addTab(camera_, "Camera");
  tabs_->addTab(traffic_, "Traffic");
  tabs_->setTabVisible(tabs_->addTab(topics_, "Topics"), false);

  connect(connection_, &ConnectionBox::connectRequested, this, &RobotPanel::connectPort);
  connect(connection_, &ConnectionBox::twinRequested, this, [this] {
    TwinOptions options = workspace_.robots().twin_options(connection_->settings().robot);
    options.lidar = connection_->settings().lidar;
    connectTwin(options);
  });
  connect(connection_, &ConnectionBox::cableToggled, this, [this] {
    EmulatorServer& server = robot_->twin()->server();
    server.setPlugged(!server.isPlugged());
    refresh();
  });
  connect(connection_, &ConnectionBox::disconnectRequested, this, [this] { robot_->leave(); });
  connect(drive_, &DriveBox::controlsRequested, this, &RobotPanel::controlsRequested);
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
  column->addWidget(check_);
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
  connect(record_, &QPushButton::clicked, this, [this] {
    toggleRecording();
    refresh();
  });
  connect(mark_, &QPushButton::clicked, this, &RobotPanel::markPlace);
  connect(new_run_, &QPushButton::clicked, this, [this] {
    if (!robot_->isRecording() && !askToKeepRun()) return;
    if (const auto started = robot_->startNewRun(); !started) tell(started.error().what(), Banner::Tone::kProblem);
  });
  auto* row = new QHBoxLayout;
  for (QPushButton* button : {record_, mark_, new_run_}) row->addWidget(button);
  return row;
}

QString RobotPanel::title() const { return robot_ ? workspace_.robots().nameOf(robot_.get()) : "Robot"; }

QString RobotPanel::activity() const {
  const std::string procedure = robot_->procedureName();
  const Errand errand{procedure, procedure.empty() ? ending_ : robot_->procedureStatus(), robot_->isSteeredByHand()};
  return toQt(describeActivity(robot_->state(), errand) + (robot_->isRecording() ? "; recording" : ""));
}

bool RobotPanel::hasUnsavedRun() const {
  if (!robot_ || robot_->isRecording()) return false;
  const RangeLog& log = robot_->state().log;
  const bool goes_on = log.isSameRun(kept_);
  if (robot_->marks().size() > (goes_on ? kept_marks_ : 0)) return true;
  if (!log.hasPoses()) return log.size() - (goes_on ? kept_.size() : 0) > kWorthKeepingRecords;
  return log.lengthM() - (goes_on ? kept_.lengthM() : 0) > kWorthKeepingM * robot_->settings().traits().world_scale;
}

bool RobotPanel::askToKeepRun() {
  if (!hasUnsavedRun()) return true;
  robot_->stop();
  QMessageBox question(QMessageBox::Question, "Unsaved run",
                       QString("The run of %1 is not recorded. Save it?").arg(title()),
                       QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
  question.setInformativeText("It would go to " + toQt(recordingsFolder()) + '.');
  question.setTextFormat(Qt::PlainText);
  const int answer = question.exec();
  if (answer == QMessageBox::Cancel) return false;
  if (answer == QMessageBox::Discard) return true;
  toggleRecording();
  if (robot_->isRecording()) toggleRecording();
  return !hasUnsavedRun();
}

void RobotPanel::checkSensors() {
  if (robot_->isRecording()) return tell("end the recording first", Banner::Tone::kProblem);
  if (!askToKeepRun()) return;
  robot_->stop();
  const auto order = askForSensorCheck(this, *robot_);
  if (!order) return;
  if (const auto kept = robot_->keepSensorOrder(*order); !kept)
    return tell(kept.error().what(), Banner::Tone::kProblem);
  tell("the sensors are checked, and a new run has begun", Banner::Tone::kNote);
}

void RobotPanel::showEnding(const Ending& ending) {
  // The procedure that took its place is the news.
  if (!robot_->procedureName().empty()) return;
  ending_ = fmt::format("{} has ended: {}", procedure_.empty() ? "the procedure" : '"' + procedure_ + '"', ending.text);
  procedure_.clear();
  tell(toQt(ending_), Banner::Tone::kNote);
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

void RobotPanel::connectTwin(const TwinOptions& options) {
  connection_->chooseKind(options.robot);
  adopt([&] { return std::make_unique<LiveRobot>(options); });
}

void RobotPanel::release() {
  drive_->setRobot(nullptr);
  camera_->setRobot(nullptr);
  robot_.reset();
  workspace_.runs().removeLive(std::exchange(run_, ItemId::kNone));
  published_ = kept_ = {};
  procedure_.clear();
  ending_.clear();
  check_->hide();
  ring_->clear();
  traffic_->clear();
  topics_->refresh({});
  banner_->say({});
  for (QPushButton* button : {record_, mark_, new_run_}) button->setEnabled(false);
}

void RobotPanel::adopt(const std::function<std::unique_ptr<LiveRobot>()>& make) {
  if (!askToKeepRun()) return;
  release();
  if (const auto made = guarded([&] { robot_ = make(); }); !made)
    return tell(made.error().what(), Banner::Tone::kProblem);
  LiveRobot* robot = robot_.get();
  workspace_.robots().add(ItemId::kNone, *robot);
  drive_->setRobot(robot);
  camera_->setRobot(robot);
  if (isLoneCamera(*robot)) tabs_->setCurrentWidget(camera_);
  tabs_->setTabVisible(tabs_->indexOf(topics_), robot->settings().traits().speaks_ros);
  connect(robot, &LiveRobot::updated, this, &RobotPanel::refresh);
  connect(robot, &LiveRobot::noticed, this, [this](const QString& text) { tell(text, Banner::Tone::kProblem); });
  connect(robot, &LiveRobot::recordingFailed, this, [this](const QString& text) {
    tell(text, Banner::Tone::kProblem);
    Q_EMIT workspace_.failed(asSentence(text));
  });
  connect(robot, &LiveRobot::procedureEnded, this, &RobotPanel::showEnding);
  connect(robot, &LiveRobot::devicesChanged, this, [this, robot] {
    workspace_.runs().setDevices(run_, robot->cameraState() ? robot->frames() : nullptr, robot->head());
  });
  refresh();
}

void RobotPanel::refresh() {
  const RobotState& state = robot_->state();
  const bool closed = state.phase == Phase::kClosed;
  if (state.armed && !was_armed_) {
    banner_->say({});
    Q_EMIT workspace_.announced({});
  }
  was_armed_ = state.armed;
  if (const std::string procedure = robot_->procedureName(); !procedure.empty()) procedure_ = procedure;
  if (!ending_.empty() && (!robot_->procedureName().empty() || robot_->isSteeredByHand() || !state.armed)) {
    if (state.armed && !banner_->showsProblem()) banner_->say({});
    if (state.armed) Q_EMIT workspace_.announced({});
    ending_.clear();
  }
  if (closed && robot_->isRecording()) toggleRecording();
  if (closed && robot_->cameraState()) robot_->connectCamera({});
  if (closed && robot_->head()) robot_->connectHead(std::nullopt);

  SimulatedRobot* twin = robot_->twin();
  connection_->setConnected(!closed, twin != nullptr ? std::optional(twin->server().isPlugged()) : std::nullopt);
  status_->setText(toQt(describeStatus(state)));
  check_->setVisible(state.identity.sensor_order_assumed && !state.identity.simulated && !closed);
  drive_->refresh();
  record_->setText(robot_->isRecording() ? "End recording" : closed ? "Save run" : "Record");
  record_->setEnabled(!state.log.empty() || robot_->isRecording() || (isLoneCamera(*robot_) && !closed));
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
  if (log.empty() && !isLoneCamera(*robot_)) return;
  if (log.empty() || state.started_s + log.timesS().back() < steadyS() - Readings::kKeptS) {
    ring_->clear();
  } else if (ring_->isVisible()) {
    ring_->setReadings(log.rig(), log.rangesM(log.size() - 1), std::min(log.rig().reach_m, kWidestRingM));
  }
  if (log.isSameRun(published_) && log.size() == published_.size()) return;
  Runs& runs = workspace_.runs();
  if (!log.isSameRun(published_)) {
    const ItemId shown = runs.current() != nullptr ? runs.current()->id : ItemId::kNone;
    runs.removeLive(run_);
    run_ = runs.addLive(title().toStdString(), robot_->cameraState() ? robot_->frames() : nullptr, robot_->head());
    workspace_.robots().add(run_, *robot_);
    // A new run becomes the current one, but a robot that was slow to connect must not take over from another.
    const Robots& robots = workspace_.robots();
    if (robots.controlled() != robot_.get() && robots.controlled() != nullptr)
      runs.setCurrent(robots.runOf(robots.controlled()).value_or(shown));
  }
  published_ = log;
  runs.publish(run_, log);
}

void RobotPanel::toggleRecording() {
  if (robot_->isRecording()) {
    if (const auto stopped = robot_->stopRecording(); !stopped)
      return tell(stopped.error().what(), Banner::Tone::kProblem);
    kept_ = robot_->state().log;
    kept_marks_ = robot_->marks().size();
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
