#include "app/workbench/devices/sensor_check_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>

#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"
#include "widgets/sensor_ring.h"

namespace cairn::devices {

std::optional<SensorOrder> askForSensorCheck(QWidget* parent, LiveRobot& robot) {
  const RobotState& state = robot.state();
  Rig rig = state.log.rig();
  rig.simulated = false;
  SensorCheck check(rig, state.sensor_order);

  QDialog dialog(parent);
  dialog.setWindowTitle("Check the sensors");
  QLabel* reason = plainLabel(
      "Cairn must know which reading is which sensor's before it drives this robot by itself. Put the robot on an "
      "open floor. It faces up in the picture, where the sensor to cover is marked. The result is kept.");
  QLabel* instruction = headingLabel({});
  instruction->setObjectName("instruction");
  instruction->setMinimumHeight(2 * instruction->fontMetrics().lineSpacing());
  for (QLabel* label : {reason, instruction}) label->setWordWrap(true);
  auto* ring = new SensorRing("Sensor to cover");
  ring->setMinimumSize(420, 320);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  auto* column = new QVBoxLayout(&dialog);
  for (QWidget* widget : std::initializer_list<QWidget*>{reason, ring, instruction, buttons}) column->addWidget(widget);

  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  QObject::connect(&robot, &LiveRobot::updated, &dialog, [&] {
    if (state.phase != Phase::kConnected) return dialog.reject();
    check.take(state.readings, steadyS());
    if (check.isDone()) return dialog.accept();
    instruction->setText(toQt(check.instruction()));
    std::vector<float> ranges_m(rig.sensors.size(), kNoEcho);
    ranges_m[check.sensor()] = static_cast<float>(rig.reach_m / 2);
    ring->setReadings(rig, ranges_m, rig.reach_m / 1.9, {check.sensor()});
    ring->setLegend({{"Cover this one", Symbol::kPatch}}, false);
  });
  return dialog.exec() == QDialog::Accepted ? std::optional(check.order()) : std::nullopt;
}

}  // namespace cairn::devices
