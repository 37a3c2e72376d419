#include "app/workbench/devices/hardware_actions.h"

#include <QMenu>
#include <QSettings>

#include "app/workbench/devices/device_dialogs.h"
#include "app/workbench/devices/robot_panel.h"
#include "app/workbench/devices/stop_bar.h"
#include "app/workbench/devices/wheel_dialog.h"
#include "app/workbench/main_window.h"
#include "core/formats/text/qt_text.h"
#include "devices/runtime/gamepad_steering.h"
#include "widgets/dialogs.h"

namespace cairn::devices {
namespace {

constexpr const char* kGamepadKey = "robots/gamepad";

class HardwareActions final : public QObject {
 public:
  HardwareActions(MainWindow& window, QMenu& menu)
      : QObject(&window), window_(window), robots_(window.workspace().robots()) {
    gamepad_ = menu.addAction("Drive with a &gamepad");
    gamepad_->setCheckable(true);
    gamepad_->setChecked(QSettings().value(kGamepadKey).toBool());
    gamepad_->setStatusTip(asSentence(toQt(std::string(GamepadSteering::kButtons))));
    connect(gamepad_, &QAction::triggered, this, [this](bool is_on) {
      QSettings().setValue(kGamepadKey, is_on);
      useGamepad(is_on);
    });
    // SDL takes a while to load, so a start without a robot does not wait for it.
    connect(&window.workspace().runs(), &Runs::changed, this, [this] {
      if (gamepad_->isChecked() && !pad_ && robots_.controlled() != nullptr) useGamepad(true);
    });
    connect(&window, &MainWindow::closing, this, [this] { pad_.reset(); });

    QAction* wheels = menu.addAction("Calibrate the &wheels…", this, &HardwareActions::calibrateWheels);
    wheels->setStatusTip("For a text robot: it drives 1 m and turns once, and you measure what it really did.");
  }

 private:
  /// Null if no robot has the controls.
  [[nodiscard]] RobotPanel* controlledPanel() const {
    for (RobotPanel* panel : window_.findChildren<RobotPanel*>()) {
      if (panel->robot() != nullptr && panel->robot() == robots_.controlled()) return panel;
    }
    return nullptr;
  }

  void announce(const QString& text) { Q_EMIT window_.workspace().announced(asSentence(text)); }

  void useGamepad(bool is_on) {
    if (!is_on) return pad_.reset();
    auto source = openPadSource();
    gamepad_->setChecked(source.has_value());
    if (!source) return window_.workspace().fail(source.error());
    pad_ = std::make_unique<GamepadSteering>(std::move(*source), [this] { return robots_.controlled(); });
    announce("waiting for a gamepad");
    connect(pad_.get(), &GamepadSteering::noticed, this, &HardwareActions::announce);
    connect(pad_.get(), &GamepadSteering::aboutToMove, this, [this] { robots_.reveal(); });
    connect(pad_.get(), &GamepadSteering::stopped, window_.findChild<StopBar*>(), &StopBar::stopRequested);
    connect(pad_.get(), &GamepadSteering::markPressed, this, [this] {
      if (RobotPanel* panel = controlledPanel()) panel->markPlace();
    });
  }

  void calibrateWheels() {
    reportFailure(&window_, guarded([this] {
      RobotPanel* panel = controlledPanel();
      if (panel == nullptr) throw Error("connect a text robot first");
      const auto found = askForWheelCalibration(&window_, robots_, *panel->robot());
      if (!found) return;
      const bool is_real = panel->robot()->twin() == nullptr;
      if (is_real) panel->findChild<ConnectionBox*>()->setSettings(*found);
      const std::string text =
          fmt::format("the distance scale is {} and the turn scale {}; {}", found->distance_scale, found->turn_scale,
                      is_real ? "they are kept, and hold from the next connection on" : "a twin's are not kept");
      panel->tell(toQt(text), Banner::Tone::kNote);
    }));
  }

  MainWindow& window_;
  Robots& robots_;
  QAction* gamepad_;
  std::unique_ptr<GamepadSteering> pad_;
};

}  // namespace

void addHardwareActions(MainWindow& window, QMenu& menu) { new HardwareActions(window, menu); }

}  // namespace cairn::devices
