#include "app/workbench/devices/drive_box.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <array>

#include "core/formats/text/qt_text.h"
#include "core/navigate/pilots.h"
#include "widgets/dialogs.h"
#include "widgets/layouts.h"

namespace cairn::devices {
namespace {

enum ProcedureRow { kWallRow, kSampleRow, kImageRow, kScanRow };

// Long enough for a Nomad to fire its whole ring, and for a mirror on its mast to stop swaying.
constexpr double kSamplePauseS = 1;
constexpr double kImagePauseS = 0.6;

/// Neither a wheel that was meant to scroll the panel nor a key that was meant to steer may raise the limit.
class LimitField final : public QDoubleSpinBox {
 public:
  explicit LimitField(QWidget& stick) : stick_(stick) {}

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }

  void keyPressEvent(QKeyEvent* event) override {
    constexpr std::array kLeavingKeys = {Qt::Key_Up,       Qt::Key_Down,   Qt::Key_PageUp,
                                         Qt::Key_PageDown, Qt::Key_Return, Qt::Key_Enter};
    if (std::ranges::count(kLeavingKeys, event->key()) == 0) return QDoubleSpinBox::keyPressEvent(event);
    interpretText();
    stick_.setFocus();
  }

 private:
  QWidget& stick_;
};

std::string describeTelemetry(const RobotState& state) {
  std::string text = "No odometry\n\n";
  if (const auto& own = state.telemetry) {
    const auto tidy = [](double value, int decimals) { return rounded(value, decimals) + 0.0; };
    text = fmt::format("x {:.2f} m, y {:.2f} m, {:.0f}°\n{:.2f} m/s, {:.0f}°/s", tidy(own->odometry.position.x_m, 2),
                       tidy(own->odometry.position.y_m, 2), tidy(degrees(own->odometry.heading_rad), 0),
                       tidy(own->velocity.forward_m_per_s, 2), tidy(degrees(own->velocity.turn_rad_per_s), 0));
    if (own->turret_rad) text += fmt::format(", turret {:.0f}°", tidy(degrees(*own->turret_rad), 0));
    text += own->battery_v ? fmt::format("\nBattery {:.1f} V\n", *own->battery_v) : "\nBattery not reported\n";
  }
  const LinkHealth& health = state.health;
  if (health.heard_s == kNever) return text + "No data yet";
  const double lag_s = std::max(health.lag_s, steadyS() - health.heard_s);
  return text + fmt::format("{:.0f} Hz, lag {}, {} bad", health.rate_hz,
                            std::isfinite(lag_s) ? fmt::format("{:.1f} s", lag_s) : "unknown", health.bad_packets);
}

}  // namespace

DriveBox::DriveBox()
    : stick_(new DriveStick),
      arm_(new QPushButton("Arm")),
      limit_(new LimitField(*stick_)),
      telemetry_(shrinkingLabel()),
      procedure_(new QComboBox),
      run_(new QPushButton("Run")) {
  // Space, pressed again and again to stop, must never land on this button.
  arm_->setFocusPolicy(Qt::NoFocus);
  arm_->setToolTip("The robot and its heads move only while it is armed");
  // So that the panel is wide enough from the start.
  arm_->setText("Disarm");
  arm_->setMinimumWidth(arm_->sizeHint().width());
  arm_->setText("Arm");
  limit_->setObjectName("Speed limit");
  limit_->setAccessibleName("Speed limit");
  limit_->setToolTip("The fastest that anything may drive this robot. Each connection starts at the default.");
  limit_->setPrefix("≤ ");
  limit_->setSuffix(" m/s");
  limit_->setSingleStep(0.05);
  limit_->setKeyboardTracking(false);
  limit_->setFocusPolicy(Qt::StrongFocus);
  telemetry_->setObjectName("telemetry");
  telemetry_->setToolTip(
      "Odometry, speed and battery; then the link's rate, the age of its data and commands, and its bad packets");
  procedure_->setObjectName("Procedure");
  procedure_->setAccessibleName("Procedure");
  procedure_->addItems({"Follow the wall on the right", "Advance 20 cm, pause and sample", "Take an image each 10 cm",
                        "Scan with the head"});
  procedure_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  run_->setToolTip("A drive goes on until you end it or an obstacle does");

  connect(arm_, &QPushButton::clicked, this, &DriveBox::toggleArmed);
  connect(run_, &QPushButton::clicked, this, &DriveBox::toggleProcedure);
  connect(stick_, &DriveStick::steered, this, [this](const Velocity& shares) {
    if (robot_ != nullptr) robot_->steerByHand(shares);
  });
  connect(stick_, &DriveStick::refused, this, [this] {
    // A fault that disarmed the robot stays on show.
    if (robot_ != nullptr && !robot_->state().armed && robot_->state().disarmed_because.empty())
      Q_EMIT failed("arm the robot first");
  });
  connect(limit_, &QDoubleSpinBox::valueChanged, this, [this](double speed_m_per_s) {
    if (robot_ != nullptr) robot_->setSpeedLimit(speed_m_per_s);
  });

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  grid->addWidget(stick_, 0, 0, 2, 1);
  grid->addWidget(limit_, 0, 1);
  grid->addWidget(arm_, 0, 2);
  grid->addWidget(telemetry_, 1, 1, 1, 2);
  grid->addWidget(procedure_, 2, 0, 1, 2);
  grid->addWidget(run_, 2, 2);
  grid->setColumnStretch(1, 1);
  setRobot(nullptr);
}

void DriveBox::setRobot(LiveRobot* robot) {
  robot_ = nullptr;
  stick_->setActive(false);
  telemetry_->clear();
  setEnabled(false);
  const RobotTraits& traits = robot != nullptr ? robot->settings().traits() : allRobots().front();
  const std::initializer_list<QWidget*> controls = {stick_, arm_, limit_, procedure_, run_};
  for (QWidget* control : controls) control->setHidden(traits.role != RobotTraits::Role::kRobot);
  telemetry_->setHidden(traits.role == RobotTraits::Role::kCamera);
  limit_->setRange(0.02, traits.top_speed_m_per_s);
  limit_->setValue(traits.limit.forward_m_per_s);
  robot_ = robot;
}

void DriveBox::refresh() {
  const RobotState& state = robot_->state();
  setEnabled(state.phase == Phase::kConnected);
  stick_->setActive(state.armed && steerable_);
  arm_->setText(state.armed ? "Disarm" : "Arm");
  run_->setText(robot_->procedureName().empty() ? "Run" : "End");
  telemetry_->setText(state.phase == Phase::kClosed ? "" : toQt(describeTelemetry(state)));
}

void DriveBox::setSteerable(bool steerable) {
  steerable_ = steerable;
  stick_->setActive(steerable && robot_ != nullptr && robot_->state().armed);
}

void DriveBox::toggleArmed() {
  // By what the button says, which is what the user means even if the guard has just disarmed.
  if (arm_->text() == "Disarm") return robot_->stop();
  Q_EMIT controlsRequested();
  if (const auto armed = robot_->arm(); !armed) return Q_EMIT failed(armed.error().what());
  stick_->setFocus();
  Q_EMIT robot_->updated();
}

Procedure DriveBox::chosenProcedure() const {
  const std::string name = procedure_->currentText().toStdString();
  const int row = procedure_->currentIndex();
  if (row == kWallRow) return {name, makeWallPilot()};
  if (row == kSampleRow) return {name, makeSteppingPilot(0.2, kSamplePauseS, Steering::Action::kSample)};
  const auto camera = robot_->cameraState();
  if (!camera || camera->hasStopped()) throw Error("this needs a running camera; see the Camera tab");
  if (row == kImageRow) return {name, makeSteppingPilot(0.1, kImagePauseS, Steering::Action::kPicture)};
  const auto head = robot_->head();
  if (!head || !head->state().connected) throw Error("this needs a pan-tilt head; see the Camera tab");
  return {name, scanGazes(head->limits(), radians(robot_->cameraSettings().field_of_view_deg))};
}

void DriveBox::toggleProcedure() {
  if (run_->text() == "End") return robot_->endProcedure();
  Q_EMIT controlsRequested();
  const auto started = guarded([&] {
    orThrow(robot_->run(chosenProcedure()));
    if (procedure_->currentIndex() != kWallRow) Q_EMIT recordingNeeded();
  });
  if (!started) return Q_EMIT failed(started.error().what());
  stick_->setFocus();
  Q_EMIT robot_->updated();
}

}  // namespace cairn::devices
