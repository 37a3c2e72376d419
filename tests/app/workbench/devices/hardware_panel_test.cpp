#include <QAbstractItemView>
#include <QAction>
#include <QBuffer>
#include <QDoubleSpinBox>

#include "app/project/robots.h"
#include "app/workbench/devices/robot_panel.h"
#include "app/workbench/import/import_dialog.h"
#include "core/formats/text/qt_text.h"
#include "tests/devices/runtime/virtual_pad.h"
#include "tests/devices/wire.h"
#include "tests/support/window_testing.h"

namespace cairn::devices {

class HardwarePanelTest : public QObject {
  Q_OBJECT

  static bool soon(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }

  static RobotPanel& addPanel(test::Window& window, const std::string& kind) {
    window.press(Qt::CTRL | Qt::Key_R);
    RobotPanel& panel = *window.findChildren<RobotPanel*>().back();
    panel.findChild<QComboBox*>("Robot")->setCurrentText(
        toQt(std::ranges::find(allDevices(), kind, &RobotTraits::name)->title));
    return panel;
  }
  static QString said(RobotPanel& panel) {
    QString text;
    for (const QLabel* label : panel.findChildren<QLabel*>()) text += label->text();
    return text;
  }

  class PrintingBoard final : public Emulator {
   public:
    void receive(Client /*client*/, std::string_view /*bytes*/) override { was_written_to = true; }
    void advanceTo(double /*time_s*/) override { send(0, "L:80 F:250 R:95\r\n"); }

    std::atomic<bool> was_written_to = false;
  };

 private Q_SLOTS:
  void pickingAPortOffersItsKindAndSendsNothing() {
    PrintingBoard board;
    const EmulatorServer server(board, Transport::kPseudoTerminal);
    test::Window window;
    RobotPanel& panel = addPanel(window, "pioneer");
    auto& box = *panel.findChild<ConnectionBox*>();
    box.list_ports = [&] {
      return std::vector<Port>{{server.port(), "CP2102 USB to UART", 0x10C4, 0xEA60},
                               {"uno", "Arduino Uno", 0x2341, 0x43},
                               {"cable", "FT232R", 0x403, 0x6001}};
    };
    auto& ports = *panel.findChild<QComboBox*>("Port");
    const auto pick = [&](int row) {
      ports.showPopup();
      ports.view()->setCurrentIndex(ports.model()->index(row, 0));
      QTest::keyClick(ports.view(), Qt::Key_Return);
      return box.settings().traits().name + " at " + box.port();
    };
    QCOMPARE(pick(2), "pioneer at cable");
    QCOMPARE(pick(0), "rplidar at " + server.port());
    CAIRN_CONTAINS(ports.itemText(0), "CP2102 USB to UART (probably a lidar)");
    QCOMPARE(pick(1), "text at uno");
    QVERIFY(panel.robot() == nullptr && !board.was_written_to);
  }

  void aBoardThatPrintsIsSetUpInTheImportDialog() {
    PrintingBoard board;
    const EmulatorServer server(board, Transport::kPseudoTerminal);
    test::Window window;
    RobotPanel& panel = addPanel(window, "text");
    auto& box = *panel.findChild<ConnectionBox*>();
    const RobotSettings plain = box.settings();
    const test::Scratch scratch;
    const LogOptions choices{.step_m = 0.01, .columns = "range_90deg_cm,range_0deg_cm,range_-90deg_cm"};
    orThrow(choices.saveAsMapping(scratch.path("choices.json")));
    box.setSettings({.robot = RobotKind::kText, .mapping = scratch.path("choices.json")});
    panel.findChild<QComboBox*>("Port")->setEditText(toQt(server.port()));
    QString verdict;
    QTimer answer;
    answer.callOnTimeout([&] {
      auto* dialog = qobject_cast<ImportDialog*>(QApplication::activeModalWidget());
      if (dialog == nullptr || dialog->isBusy()) return;
      verdict = dialog->findChild<QLabel*>("verdict")->text();
      dialog->accept();
    });
    answer.start(20);
    test::Window::clickButton(panel, "Columns…");
    CAIRN_CONTAINS(verdict, "records of 3 sensors");
    std::filesystem::remove(scratch.path("choices.json"));

    test::Window::clickButton(panel, "Connect");
    box.setSettings(plain);
    QVERIFY(soon([&] { return panel.robot()->state().log.size() > 3; }));
    QVERIFY(panel.robot()->state().log.rangesM(2)[1] == 2.5F && !board.was_written_to);
  }

  void aCameraAloneIsShownAndRecorded() {
    const test::Scratch scratch;
    setRecordingsFolder(scratch.path("recordings"));
    QImage image(64, 48, QImage::Format_RGB888);
    image.fill(Qt::gray);
    QBuffer jpeg;
    image.save(&jpeg, "JPEG");
    const Path video = scratch.write("walk.mjpeg", jpeg.data().repeated(3000).toStdString());
    test::Window window;
    RobotPanel& panel = addPanel(window, "camera");
    test::typeInto(*panel.findChild<QComboBox*>("Port")->lineEdit(), toQt(video));
    QVERIFY2(QTest::qWaitFor([&] { return said(panel).contains("64 × 48") && panel.run() != ItemId::kNone; }, 2000),
             qPrintable(said(panel) + QString::number(panel.run() != ItemId::kNone)));
    QVERIFY(window.workspace().runs().current()->frames == panel.robot()->frames());

    test::Window::clickButton(panel, "Record");
    const uint64_t first = panel.robot()->frames()->newest()->number;
    QVERIFY(soon([&] { return panel.robot()->frames()->newest()->number > first + 3; }));
    test::Window::clickButton(panel, "End recording");
    QVERIFY(isPresent(std::filesystem::directory_iterator(scratch.path("recordings"))->path() / "pictures/000003.png"));
  }

  void aCarriedLidarGivesALiveRun() {
    test::Window window;
    RobotPanel& panel = addPanel(window, "ld06");
    test::Window::clickButton(panel, "Simulate");
    const Runs& runs = window.workspace().runs();
    QVERIFY(soon([&] { return runs.current() != nullptr && runs.current()->log.lengthM() > 0.2; }));
    QVERIFY(runs.current()->log.rig().isLaser());
    QVERIFY_THROWS_EXCEPTION(Error, test::Window::clickButton(panel, "Arm"));
  }

  void aGamepadDrivesOneRobotAndItsLossStopsAll() {
    VirtualPad::ignoreRealPads();
    test::Window window;
    std::vector<LiveRobot*> robots;
    for (int i = 0; i < 2; ++i) {
      RobotPanel& panel = addPanel(window, "text");
      test::Window::clickButton(panel, "Simulate");
      robots.push_back(panel.robot());
      panel.robot()->connectCamera({});
      QVERIFY(soon([&] { return panel.run() != ItemId::kNone && panel.robot()->arm(); }));
    }
    QCOMPARE(window.workspace().robots().controlled(), robots[1]);
    const auto actions = window.findChildren<QAction*>();
    QAction* toggle = *std::ranges::find(actions, "Drive with a &gamepad", &QAction::text);
    toggle->trigger();
    std::optional<VirtualPad> pad(std::in_place);
    pad->push(0);
    pad->hold(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, true);
    pad->push(32'767);
    QVERIFY(soon([&] { return robots[1]->state().telemetry->odometry.position.x_m > 0.02; }));
    pad->hold(SDL_CONTROLLER_BUTTON_A, true);
    QVERIFY(robots[1]->marks().size() == 1 && robots[0]->state().armed && robots[0]->state().log.lengthM() == 0);
    pad.reset();
    QVERIFY(soon([&] { return !robots[0]->state().armed && !robots[1]->state().armed; }));
    toggle->trigger();
  }

  void theWheelsAreCalibratedStepByStep() {
    test::Window window;
    RobotPanel& panel = addPanel(window, "text");
    test::Window::clickButton(panel, "Simulate");
    QVERIFY(soon([&] { return panel.robot()->state().log.size() > 3; }));
    panel.robot()->connectCamera({});
    bool was_armed_while_asking = false;
    QTimer answer;
    answer.callOnTimeout([&] {
      auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
      if (dialog == nullptr) return;
      auto* measured = dialog->findChild<QDoubleSpinBox*>("Measured");
      const QString instruction = dialog->findChild<QLabel*>("instruction")->text();
      if (instruction.startsWith("Mark"))
        test::Window::clickButton(*dialog, instruction.contains("drive") ? "Arm and drive" : "Arm and turn");
      if (!measured->isVisible()) return;
      was_armed_while_asking |= panel.robot()->state().armed;
      measured->setValue(measured->value() * (instruction.contains("metres") ? 1.55 : 0.56));
      test::Window::clickButton(*dialog, "Next");
    });
    answer.start(50);
    for (QAction* action : window.findChildren<QAction*>()) {
      if (action->text().contains("wheels")) action->trigger();
    }
    QVERIFY(!was_armed_while_asking);
    CAIRN_CONTAINS(said(panel), QRegularExpression(R"(distance scale is 1\.[45]\d* and the turn scale 0\.5)"));
  }
};

const test::Registration<HardwarePanelTest> kHardwarePanelTest;

}  // namespace cairn::devices

#include "hardware_panel_test.moc"
