#include "app/workbench/devices/wheel_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>

#include "app/workbench/devices/device_dialogs.h"
#include "core/formats/text/qt_text.h"
#include "devices/runtime/wheel_calibration.h"
#include "widgets/banner.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

class WheelDialog final : public QDialog {
 public:
  WheelDialog(QWidget* parent, const Robots& robots, LiveRobot& robot)
      : QDialog(parent), calibration(robot.settings()), robots_(robots), robot_(robot) {
    setWindowTitle("Calibrate the wheels of " + robots.nameOf(&robot));
    instruction_->setObjectName("instruction");
    instruction_->setWordWrap(true);
    instruction_->setMinimumSize(420, 3 * fontMetrics().lineSpacing());
    instruction_->setAlignment(Qt::AlignTop);
    measured_->setObjectName("Measured");
    measured_->setAccessibleName("Measured");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(next_, QDialogButtonBox::ActionRole);
    // Neither Return nor Space, pressed once too often, may start the robot.
    next_->setAutoDefault(false);
    next_->setFocusPolicy(Qt::NoFocus);
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    buttons->button(QDialogButtonBox::Cancel)->setFocusPolicy(Qt::NoFocus);
    auto* column = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{instruction_, measured_, problem_, buttons})
      column->addWidget(widget);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(next_, &QPushButton::clicked, this, [this] {
      problem_->say({});
      if (const auto done = guarded([this] { advance(); }); !done) complain(done.error().what());
    });
    connect(&robot, &LiveRobot::procedureEnded, this, &WheelDialog::endLeg);
    connect(&robot, &LiveRobot::updated, this, [this] {
      if (stage_ == Stage::kStopping && !robot_.state().may_be_moving) enter(Stage::kMeasuring);
    });
    enter(Stage::kReady);
  }

  WheelCalibration calibration;

 private:
  using Leg = WheelCalibration::Leg;
  enum class Stage { kReady, kDriving, kStopping, kMeasuring };

  void enter(Stage stage) {
    stage_ = stage;
    const bool is_straight = leg_ == Leg::kStraight;
    const bool measures = stage == Stage::kMeasuring;
    const bool moves = !measures && stage != Stage::kReady;
    const std::string_view text =
        measures ? WheelCalibration::questionAfter(leg_) : WheelCalibration::preparationFor(leg_);
    instruction_->setText(moves ? "The robot is moving. Space stops it." : toQt(std::string(text)));
    const char* start = is_straight ? "Arm and drive" : "Arm and turn";
    next_->setText(measures ? "Next" : moves ? "Stop" : start);
    measured_->setVisible(measures);
    measured_->setDecimals(is_straight ? 3 : 0);
    measured_->setRange(0, is_straight ? 10 : 2000);
    measured_->setSingleStep(is_straight ? 0.01 : 1);
    measured_->setSuffix(is_straight ? " m" : "°");
    measured_->setValue(is_straight ? 1 : 360);
    if (measures) measured_->setFocus();
  }

  void advance() {
    if (stage_ == Stage::kReady) {
      Procedure procedure = calibration.begin(leg_, robot_.state());
      orThrow(robot_.arm());
      orThrow(robots_.start(robot_, std::move(procedure)));
      return enter(Stage::kDriving);
    }
    if (stage_ != Stage::kMeasuring) return robot_.stop();
    orThrow(calibration.measure(measured_->value(), robot_.state()));
    if (std::exchange(leg_, Leg::kTurn) == Leg::kTurn) return accept();
    enter(Stage::kReady);
  }

  void endLeg(const Ending& ending) {
    if (stage_ != Stage::kDriving) return;
    const bool is_whole = ending.kind == Ending::Kind::kFinished;
    enter(is_whole ? Stage::kStopping : Stage::kReady);
    robot_.stop();
    if (!is_whole) complain("the drive was cut short: " + toQt(ending.text));
  }

  void complain(const QString& text) { problem_->say(asSentence(text), Banner::Tone::kProblem); }

  const Robots& robots_;
  LiveRobot& robot_;
  Leg leg_ = Leg::kStraight;
  Stage stage_ = Stage::kReady;
  QLabel* instruction_ = plainLabel();
  QDoubleSpinBox* measured_ = new QDoubleSpinBox;
  Banner* problem_ = new Banner;
  QPushButton* next_ = new QPushButton;
};

}  // namespace

std::optional<RobotSettings> askForWheelCalibration(QWidget* parent, const Robots& robots, LiveRobot& robot) {
  WheelDialog dialog(parent, robots, robot);
  robot.stop();
  const bool is_done = dialog.exec() == QDialog::Accepted;
  robot.stop();
  return is_done ? std::optional(dialog.calibration.result()) : std::nullopt;
}

}  // namespace cairn::devices
