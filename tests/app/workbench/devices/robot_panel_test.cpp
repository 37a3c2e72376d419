#include "app/workbench/devices/robot_panel.h"

#include <QDockWidget>
#include <QMenu>
#include <QMessageBox>
#include <QScrollArea>
#include <QTabBar>
#include <QWindow>

#include "app/project/robots.h"
#include "core/formats/log/log_file.h"
#include "core/formats/text/qt_text.h"
#include "core/navigate/pilots.h"
#include "devices/head/head_emulators.h"
#include "tests/devices/wire.h"
#include "tests/support/window_testing.h"

namespace cairn::devices {

class RobotPanelTest : public QObject {
  Q_OBJECT

  static bool soon(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 30'000); }

  static RobotPanel& addPanel(test::Window& window, RobotKind kind) {
    window.press(Qt::CTRL | Qt::Key_R);
    RobotPanel& panel = *window.findChildren<RobotPanel*>().back();
    panel.findChild<QComboBox*>("Robot")->setCurrentIndex(static_cast<int>(kind));
    return panel;
  }
  static bool hasReadings(RobotPanel& panel) {
    return soon([&] { return panel.robot()->state().log.size() > 3; });
  }
  // A busy machine may make the guard refuse or disarm, so this arms as often as it takes.
  static bool arm(RobotPanel& panel) {
    return soon([&] {
      Q_EMIT panel.robot()->updated();
      if (!panel.robot()->state().armed) test::Window::clickButton(panel, "Arm");
      return panel.robot()->state().armed;
    });
  }

  static RobotPanel& addTwin(test::Window& window, RobotKind kind) {
    RobotPanel& panel = addPanel(window, kind);
    test::Window::clickButton(panel, "Simulate");
    if (!hasReadings(panel) || !soon([&] { return panel.run() != ItemId::kNone; })) throw Error("no readings");
    return panel;
  }
  static void clickTab(test::Window& window, const QString& title) {
    for (QTabBar* bar : window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
      for (int tab = 0; tab < bar->count() && bar->isVisible(); ++tab) {
        if (bar->tabText(tab) == title) return QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
      }
    }
    throw Error("there is no tab {}", title.toStdString());
  }
  /// To whatever has the focus, as from a keyboard.
  static void holdUp(test::Window& window, const std::function<bool()>& until) {
    QTest::keyPress(window.windowHandle(), Qt::Key_Up);
    soon(until);
    QTest::keyRelease(window.windowHandle(), Qt::Key_Up);
  }
  static std::function<bool()> aMoment() {
    return [end_s = steadyS() + 0.4] { return steadyS() > end_s; };
  }
  static double drivenM(RobotPanel& panel) {
    return panel.robot()->twin()->chassis().state().telemetry.odometry.position.x_m;
  }
  static QString bannerOf(RobotPanel& panel) {
    for (QFrame* frame : panel.findChildren<QFrame*>(Qt::FindDirectChildrenOnly)) {
      if (const auto* banner = dynamic_cast<Banner*>(frame)) return banner->text();
    }
    throw Error("the panel has no banner");
  }
  static bool barSays(test::Window& window, const QString& text) {
    return soon([&] { return window.get<QLabel>("activities").text().contains(text); });
  }
  static void answer(QMessageBox::StandardButton button) {
    test::whenDialog([button](QDialog& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); });
  }

  /// A window whose panel is connected, by a typed port, to a Khepera.
  struct Desk {
    explicit Desk(RobotKind kind = RobotKind::kKhepera) : twin({kind}), panel(addPanel(window, kind)) {
      test::typeInto(*panel.findChild<QComboBox*>("Port")->lineEdit(), toQt(server.port()));
      if (!hasReadings(panel)) throw Error("no readings");
    }
    bool startBy(const std::function<void()>& steer) {
      const bool moving = soon([&] {
        if (!twin.isToldToMove() && arm(panel)) steer();
        return twin.isToldToMove();
      });
      twin.forget();
      return moving;
    }
    bool holdKey() {
      return startBy([&] { QTest::keyPress(&stick, Qt::Key_Up); });
    }
    bool followWall() {
      return startBy([&] {
        if (panel.robot()->procedureName().empty()) test::Window::clickButton(panel, "Run");
      });
    }
    bool stops() {
      return soon([&] { return twin.wasStopped(); });
    }
    bool disarms() {
      return stops() && soon([&] { return !panel.robot()->state().armed; });
    }

    TappedTwin twin;
    EmulatorServer server{twin, twin.transport()};
    test::Window window;
    RobotPanel& panel;
    QWidget& stick = *panel.findChild<QWidget*>("stick");
  };

 private Q_SLOTS:
  void theHandSteersOnlyWhileItHolds() {
    Desk desk;
    CAIRN_CONTAINS(desk.window.get<QLabel>("robot status").text(), "stops at the end of its last move");
    QTest::keyPress(&desk.stick, Qt::Key_Up);
    QVERIFY(arm(desk.panel));
    QTest::keyPress(&desk.stick, Qt::Key_W, Qt::ControlModifier);
    QTest::qWait(150);
    QCOMPARE(desk.twin.chassis().state().telemetry.odometry, Pose());

    QVERIFY(desk.holdKey());
    QTest::keyRelease(&desk.stick, Qt::Key_Up);
    QVERIFY(desk.stops());
    QVERIFY(desk.startBy([&] { QTest::mousePress(&desk.stick, Qt::LeftButton, {}, {20, 10}); }));
    QVERIFY(desk.twin.chassis().state().commanded.turn_rad_per_s > 0);
    QTest::mouseRelease(&desk.stick, Qt::LeftButton);
    QVERIFY(desk.stops());

    QVERIFY(desk.holdKey());
    desk.window.get("Speed limit").setFocus();
    QVERIFY(desk.stops());
    QVERIFY(desk.startBy([&] {
      desk.stick.setFocus();
      QTest::keyPress(&desk.stick, Qt::Key_Up);
    }));
    QWidget other;
    other.show();
    other.activateWindow();
    QVERIFY(desk.stops());
  }

  void onlyTheRobotInSightHasTheControls() {
    test::Window window;
    const Robots& robots = window.workspace().robots();
    RobotPanel& first = addTwin(window, RobotKind::kNomad200);
    QVERIFY(arm(first));
    RobotPanel& second = addTwin(window, RobotKind::kNomad200);
    QVERIFY(arm(second) && barSays(window, "Nomad 200 #2 (simulated) has the controls"));

    clickTab(window, "Nomad 200 (simulated)");
    QVERIFY(barSays(window, "Nomad 200 (simulated) has the controls") && arm(first));
    QCOMPARE(window.workspace().runs().current()->id, first.run());
    holdUp(window, [&] { return drivenM(first) > 0.02; });
    QVERIFY(drivenM(first) > 0.02 && drivenM(second) == 0);
    CAIRN_CONTAINS(test::failureOf(robots.start(*second.robot(), {"Wall", makeWallPilot()})),
                   "does not have the controls");
    QVERIFY(soon([&] { return !first.robot()->state().may_be_moving; }));

    const double stopped_m = drivenM(first);
    clickTab(window, "Project");
    holdUp(window, aMoment());
    window.workspace().runs().setCurrent(second.run());
    QVERIFY(drivenM(first) == stopped_m && drivenM(second) == 0 && robots.controlled() == second.robot());
    QVERIFY(second.visibleRegion().isEmpty() && robots.start(*second.robot(), {"Wall", makeWallPilot()}));
    QVERIFY(soon([&] { return !second.visibleRegion().isEmpty(); }) && first.visibleRegion().isEmpty());
  }

  void steeringKeysNeverRaiseTheLimit() {
    test::Window window;
    RobotPanel& panel = addTwin(window, RobotKind::kNomad200);
    auto& limit = window.get<QDoubleSpinBox>("Speed limit");
    QVERIFY(arm(panel));
    test::typeInto(limit, "0.1");
    holdUp(window, [&] { return drivenM(panel) > 0.02; });
    QVERIFY(drivenM(panel) > 0.02);
    limit.setFocus();
    holdUp(window, aMoment());
    QVERIFY(limit.value() == 0.1 && panel.robot()->state().limit.forward_m_per_s == 0.1);
  }

  void theBarSaysWhatTheRobotDoesAndWhy() {
    test::Window window;
    RobotPanel& panel = addTwin(window, RobotKind::kKoala);
    const auto banner = [&] { return bannerOf(panel); };
    QTest::keyClick(&window.get("stick"), Qt::Key_Up);
    QCOMPARE(banner(), "Arm the robot first.");
    QVERIFY(barSays(window, "standing; disarmed") && arm(panel));
    window.click("Run");
    QVERIFY(barSays(window, "Follow the wall on the right"));
    window.click("End");
    QVERIFY(barSays(window, "has ended: it was ended by hand") && banner().contains("has ended"));
    window.click("Run");
    QVERIFY(soon([&] { return banner().isEmpty() && panel.robot()->state().may_be_moving; }));
    QVERIFY(panel.robot()->run({"Again", makeWallPilot()}) && barSays(window, "Again"));
    QVERIFY(soon(aMoment()) && banner().isEmpty());

    window.click("Pull cable");
    QVERIFY(barSays(window, "has not confirmed the stop") && barSays(window, "link lost"));
    QVERIFY(!panel.activity().contains("standing") && !banner().contains("stopped", Qt::CaseInsensitive));
    window.click("Plug in");
    QVERIFY(barSays(window, "standing; disarmed, as the robot sent no data"));
  }

  void nothingInThePanelIsClipped() {
    const test::Scratch scratch;
    setRecordingsFolder(scratch.path(std::string(90, 'x')));
    test::Window window;
    RobotPanel& panel = addTwin(window, RobotKind::kRos);
    QVERIFY(arm(panel));
    window.click("Record");
    window.click("End recording");
    QVERIFY(soon(aMoment()));
    for (QPushButton* button : panel.findChildren<QPushButton*>()) {
      if (button->isVisible()) QVERIFY2(button->visibleRegion() == button->rect(), qPrintable(button->text()));
    }
    const auto& status = window.get<QLabel>("robot status");
    QVERIFY(status.text().endsWith("times out.") && status.height() >= status.heightForWidth(status.width()));
  }

  void anUnrecordedRunIsNotDroppedUnasked() {
    const test::Scratch scratch;
    setRecordingsFolder(scratch.path());
    test::Window window;
    const QPointer panel = &addTwin(window, RobotKind::kNomad200);
    QVERIFY(arm(*panel));
    holdUp(window, [&] { return panel->robot()->state().log.lengthM() > 0.35; });
    answer(QMessageBox::Cancel);
    QVERIFY(!window.close());
    answer(QMessageBox::Cancel);
    window.click("New run");
    answer(QMessageBox::Cancel);
    QVERIFY(!window.get("robot 1").close() && panel->robot()->state().log.lengthM() > 0.35);
    answer(QMessageBox::Save);
    QVERIFY(window.get("robot 1").close() && soon([&] { return panel == nullptr; }));
    const Path folder = std::filesystem::directory_iterator(scratch.path())->path();
    QVERIFY(orThrow(loadLog(folder / "ranges.csv")).log.lengthM() > 0.35);
  }

  void aTripOfTheGuardEndsAScanOfTheHeads() {
    const auto ptu = makePtuEmulator();
    const EmulatorServer server(*ptu, Transport::kPseudoTerminal);
    Desk desk;
    LiveRobot& robot = *desk.panel.robot();
    robot.connectHead(HeadSettings{.port = server.port()});
    QVERIFY(soon([&] { return robot.head()->state().connected; }) && arm(desk.panel));
    std::string ending;
    const QObject listener;
    connect(&robot, &LiveRobot::procedureEnded, &listener, [&](const Ending& ended) { ending = ended.text; });
    QVERIFY(robot.run({"scan", scanGazes({}, 1)}));
    desk.twin.mute = true;
    QVERIFY(soon([&] { return !ending.empty(); }));
    CAIRN_CONTAINS(toQt(ending), "sent no data");
    CAIRN_CONTAINS(test::failureOf(robot.head()->turnTo({}, {})), "halted");
  }

  void aFrozenWindowStopsTheRobot() {
    Desk desk;
    QVERIFY(desk.holdKey());
    QVERIFY(eventually([&] { return desk.twin.wasStopped(); }));
  }

  void spaceAndTheButtonStopFromAnywhere() {
    Desk desk;
    QVERIFY(desk.followWall());
    desk.window.click("stop");
    QVERIFY(desk.disarms());

    QDialog dialog(&desk.window);
    auto* field = new QLineEdit(&dialog);
    QVERIFY(desk.followWall());
    dialog.open();
    QTest::keyClicks(field, "a b");
    QVERIFY(desk.disarms());
    QCOMPARE(field->text(), "a b");
    dialog.close();

    QVERIFY(desk.followWall());
    dialog.open();
    QVERIFY(soon([&] { return dialog.findChild<QPushButton*>("stop") != nullptr; }));
    // Through the window system, which keeps clicks from the windows that a dialog blocks.
    QTest::mouseClick(dialog.findChild<QPushButton*>("stop")->windowHandle(), Qt::LeftButton);
    QVERIFY(desk.disarms());
  }

  void disconnectingAndClosingStopTheRobot() {
    Desk desk;
    QVERIFY(desk.holdKey());
    desk.window.click("Disconnect");
    QVERIFY(desk.stops());
    QVERIFY(soon([&] { return !desk.window.get("stop").isVisible(); }));
    desk.window.click("Connect");
    QVERIFY(hasReadings(desk.panel) && desk.followWall());
    desk.window.get("robot 1").close();
    QVERIFY(desk.stops());
    QVERIFY(soon([&] { return desk.window.workspace().runs().all().empty(); }));

    Desk other;
    QVERIFY(other.followWall());
    other.window.close();
    QVERIFY(eventually([&] { return other.twin.wasStopped(); }));
  }

  void aRosRobotListsItsTopicsAndTraffic() {
    Desk desk(RobotKind::kRos);
    auto& tabs = *desk.panel.findChild<QTabWidget*>();
    tabs.setCurrentIndex(2);
    QVERIFY(soon([&] { return desk.window.get<QPlainTextEdit>("traffic").toPlainText().contains("/odom"); }));
    tabs.setCurrentIndex(3);
    auto& topics = desk.window.get<QTreeWidget>("topics");
    QVERIFY(soon([&] { return !topics.findItems("/scan", Qt::MatchExactly).empty(); }));
    desk.window.click("Use the ticked");
    QCOMPARE(desk.panel.robot()->settings().topics, "/odom=nav_msgs/Odometry, /scan=sensor_msgs/LaserScan");
    QVERIFY(hasReadings(desk.panel) && desk.twin.heard().find("advertise") == std::string::npos);
  }

  void aTwinsCableIsPulledAndPluggedIn() {
    test::Window window;
    RobotPanel& panel = addPanel(window, RobotKind::kPioneer);
    test::Window::clickButton(panel, "Simulate");
    const RobotState& state = panel.robot()->state();
    QVERIFY(hasReadings(panel));
    QVERIFY(soon([&] {
      if (arm(panel)) QTest::keyPress(panel.findChild<QWidget*>("stick"), Qt::Key_Up);
      return state.armed && state.log.lengthM() > 0.03;
    }));
    test::Window::clickButton(panel, "Pull cable");
    QVERIFY(soon([&] { return state.phase == Phase::kReconnecting; }));
    QVERIFY(soon([&] { return !panel.robot()->frames()->newest()->odometry; }));
    const RangeLog before = state.log;
    test::Window::clickButton(panel, "Plug in");
    QVERIFY(soon([&] { return state.log.size() > before.size(); }));
    QVERIFY(state.phase == Phase::kConnected && !state.armed && state.log.isSameRun(before));
  }

  void twinsLookAroundAndAreRecorded() {
    const test::Scratch scratch;
    setRecordingsFolder(scratch.path());
    test::Window window;
    RobotPanel& pioneer = addPanel(window, RobotKind::kPioneer);
    test::Window::clickButton(pioneer, "Simulate");
    RobotPanel& koala = addPanel(window, RobotKind::kKoala);
    test::Window::clickButton(koala, "Simulate");
    QVERIFY(hasReadings(pioneer) && hasReadings(koala));
    QVERIFY(soon([&] { return window.workspace().runs().all().size() == 2; }));

    koala.findChild<QTabWidget*>()->setCurrentIndex(1);
    auto& view = *koala.findChild<PictureView*>();
    QVERIFY(soon([&] { return !view.picture().isNull() && koala.robot()->frames()->newest()->gaze; }));
    test::Window::clickButton(koala, "Record");
    const auto look_left = [&] {
      QTest::mouseClick(&view, Qt::LeftButton, {}, view.viewport().toView({40, 144}).toPoint());
    };
    const auto pan_deg = [&] { return degrees(koala.robot()->head()->state().gaze.left_pan_rad); };
    look_left();
    QVERIFY(koala.robot()->head()->state().at_rest && pan_deg() == 0);
    CAIRN_CONTAINS(test::failureOf(koala.robot()->head()->turnTo({0.3, 0.3, 0}, {})), "arm the robot first");
    CAIRN_CONTAINS(test::failureOf(koala.robot()->run({"scan", scanGazes({}, 1)})), "arm the robot first");
    QVERIFY(arm(koala));
    look_left();
    QVERIFY(soon([&] { return std::abs(pan_deg() - 20.3) < 1; }));
    test::Window::clickButton(koala, "Centre");
    QVERIFY(soon([&] { return pan_deg() == 0; }));
    QVERIFY(soon([&] {
      if (arm(koala)) QTest::keyPress(koala.findChild<QWidget*>("stick"), Qt::Key_Up);
      return koala.robot()->state().log.lengthM() > 0.03;
    }));
    test::Window::clickButton(koala, "Mark");
    const uint64_t frame = koala.robot()->frames()->newest()->number;
    QVERIFY(soon([&] { return koala.robot()->frames()->newest()->number > frame + 1; }));
    test::Window::clickButton(koala, "End recording");
    const Path folder = std::filesystem::directory_iterator(scratch.path())->path();
    QVERIFY(isPresent(folder / "marks.csv") && isPresent(folder / "pictures/right/000001.png"));
    CAIRN_CONTAINS(toQt(orThrow(readFile(folder / "recording.json", 100'000))), "max-pan");
    test::Window::clickButton(koala, "Open");
    window.settle();
    const RunEntry& opened = *window.workspace().runs().current();
    QVERIFY(!opened.isLive() && opened.log.rig().simulated && opened.log.size() > 3);
  }
};

const test::Registration<RobotPanelTest> kRobotPanelTest;

}  // namespace cairn::devices

#include "robot_panel_test.moc"
