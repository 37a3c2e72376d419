#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QMenu>

#include "app/project/navigate/navigate_state.h"
#include "app/project/plan/plan_state.h"
#include "app/workbench/plan_backdrop.h"
#include "core/sim/plan_world.h"
#include "tests/support/window_testing.h"

namespace cairn::navigate {
namespace {

/// The window as a user of the Floor plan page sees it. Its robots run in real time.
struct Desk : test::Window {
  static bool await(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 90'000); }

  NavigateState& state() { return states().navigate(); }
  Canvas& view() { return get<Canvas>("plan"); }
  QString status() { return get<QLabel>("go-status").text(); }
  bool says(const char* text) {
    if (await([&] { return status().contains(text); })) return true;
    qWarning("the bar says: %s", qPrintable(status()));
    return false;
  }
  /// Once it is located, and its floor is ready.
  bool hasRobot() {
    return await([&] {
      const Monitor::Watched* watched = state().monitor.inControl();
      return watched != nullptr && watched->where.estimate.isLocated() && state().monitor.floorFor(*watched);
    });
  }
  devices::LiveRobot& robot() { return *workspace().robots().controlled(); }
  Pose truth() { return robot().twin()->chassis().state().truth; }
  QPointF at(Point place) { return view().viewport().toView(toScene(workspace().plans().frame()->toPixel(place))); }

  /// Right-clicks the place, and chooses the entry that begins with each of the texts in turn.
  void choose(Point place, const QStringList& entries) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, at(place).toPoint(), view().mapToGlobal(at(place).toPoint()));
    QApplication::sendEvent(&view(), &event);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (const QString& entry : entries) {
      const QList<QAction*> actions = menu->actions();
      const auto found =
          std::ranges::find_if(actions, [&](QAction* action) { return action->text().startsWith(entry); });
      if (found == actions.end()) throw Error("the menu has no entry {}", entry.toStdString());
      QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
      menu = (*found)->menu();
      if (menu != nullptr && !await([&] { return menu->isVisible(); })) throw Error("the menu did not open");
    }
    settle();
  }
};

}  // namespace

class NavigatePageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aRobotIsSimulatedInAnOpenedMapAndSentToADoorPastABox() {
    const test::Scratch scratch;
    orThrow(plan::saveRosMap(sim::planOf(orThrow(sim::loadWorld("building"))), scratch.path("own.yaml")));
    Desk desk;
    orThrow(desk.open({scratch.path("own.yaml")}));
    desk.settle();
    orThrow(desk.open({scratch.write("marks.csv", "name,x_m,y_m\nR&D door,9.7,3.9\n")}));
    desk.settle();
    desk.choose({6.5, 5}, {"Simulate a robot here", "Pioneer"});
    QVERIFY(desk.hasRobot());
    QVERIFY(length(desk.truth().position - Point{6.5, 5}) < 0.1);
    desk.choose({8.1, 4.8}, {"Drop a box"});

    desk.choose({12, 9}, {"Send Pioneer (simulated) here"});
    QVERIFY(desk.says("lies on unknown floor"));
    desk.choose({9.7, 3.9}, {"Send Pioneer (simulated) to R&&D door"});
    QVERIFY(desk.says("to R&D door? The path is 3."));
    QVERIFY(!desk.robot().state().armed && length(desk.truth().position - Point{6.5, 5}) < 0.1);
    desk.click("Arm and go");
    QVERIFY(desk.says("going round an obstacle"));
    QVERIFY(desk.says("has reached R&D door"));
    QVERIFY(length(desk.truth().position - Point{9.7, 3.9}) < 0.2);
    QVERIFY(desk.states().plan().session.current() != nullptr);
  }

  void aPatrolIsMadePausedAndEnded() {
    Desk desk;
    orThrow(desk.state().simulator.startTour());
    QVERIFY(desk.hasRobot());
    desk.choose({7, 5.1}, {"Add a stop"});
    desk.get<QDoubleSpinBox>("round-wait").setValue(2);
    desk.choose({8.2, 5.1}, {"Add a stop"});
    QCOMPARE(desk.get<QListWidget>("round-stops").item(0)->text(), "1. Stop 1, wait 2 s");
    desk.click("Patrol…");
    desk.click("Arm and go");
    QVERIFY(desk.says("waiting at Stop 1") && desk.says("going to Stop 2"));
    desk.click("Pause");
    QVERIFY(desk.says("paused"));
    QVERIFY(Desk::await([&] { return desk.robot().twin()->chassis().state().commanded.isZero(); }));
    desk.click("Resume");
    QVERIFY(desk.says("lap 2"));
    QCOMPARE(desk.get<QLabel>("round-changes").text(), "The last lap found no change.");
    desk.click("go-end");
    QVERIFY(desk.robot().procedureName().empty());
  }

  void aZoneIsDrawnObeyedAndUndone() {
    Desk desk;
    orThrow(desk.state().simulator.startTour());
    QVERIFY(desk.hasRobot());
    desk.press(Qt::Key_Z);
    test::dragMouse(desk.view(), desk.at({6, 4.4}), desk.at({8.4, 3.4}));
    QVERIFY(desk.project().workOn(desk.workspace().plans().id()).zones.size() == 1 && desk.hasRobot());
    desk.choose({7, 2}, {"Send"});
    QVERIFY(desk.says("no way to"));
    desk.press(QKeySequence::Undo);
    QVERIFY(desk.hasRobot());
    desk.choose({7, 2}, {"Send"});
    QVERIFY(desk.says("The path is"));
  }

  void aRobotThatIsCarriedOffIsLostUntilItIsToldAndItsMarkWaits() {
    Desk desk;
    orThrow(desk.state().simulator.startTour());
    QVERIFY(desk.hasRobot());
    const PlanStore& store = desk.workspace().plans();
    const size_t marks = store.work().marks.size();
    test::dragMouse(desk.view(), desk.at(desk.truth().position), desk.at({14.7, 9.5}));
    QVERIFY(length(desk.truth().position - Point{14.7, 9.5}) < 0.1);
    QVERIFY(desk.says("is lost"));
    desk.press(Qt::Key_X);
    QCOMPARE(store.work().marks.size(), marks);
    desk.click("Say where it is");
    test::dragMouse(desk.view(), desk.at({14.7, 9.5}), desk.at({17, 9.5}));
    QVERIFY(desk.says("is located"));
    QCOMPARE(store.work().marks.size(), marks + 1);
    QVERIFY(length(store.frame()->toWorld(store.work().marks.back().at) - desk.truth().position) < 0.3);

    const RunId first = desk.state().monitor.inControl()->run;
    orThrow(desk.robot().startNewRun());
    QVERIFY(Desk::await(
        [&] { return desk.state().monitor.inControl() != nullptr && desk.state().monitor.inControl()->run != first; }));
    QVERIFY(desk.hasRobot() && store.work().marks.size() == marks + 1);
  }

  void theTourMakesWayForTheUsersOwnData() {
    const test::Scratch scratch;
    orThrow(plan::saveRosMap(sim::planOf(orThrow(sim::loadWorld("a"))), scratch.path("own.yaml")));
    Desk desk;
    orThrow(desk.state().simulator.startTour());
    QVERIFY(desk.hasRobot());
    orThrow(desk.open({scratch.path("own.yaml")}));
    QVERIFY(Desk::await([&] { return desk.project().items.size() == 1 && desk.workspace().runs().all().empty(); }));
    QVERIFY(desk.project().items.front().file() == scratch.path("own.yaml"));
  }

  void withoutAPlanOneGrowsAndIsKeptWithItsMarks() {
    Desk desk;
    desk.pages().showPage("Floor plan");
    devices::LiveRobot& robot = *desk.workspace().robots().simulate({devices::RobotKind::kRos});
    QVERIFY(desk.says("its plan grows here") && Desk::await([&] { return robot.arm().has_value(); }));
    desk.press(Qt::Key_X);
    // As a hand would, since the panel lets go of the stick when its focus moves.
    QVERIFY(Desk::await([&] {
      robot.steerByHand({1, 0});
      return robot.state().log.lengthM() > 2;
    }));
    QVERIFY(desk.says("The plan grows"));
    robot.stop();
    QVERIFY(desk.get("growing plan").isVisible());
    desk.click("Keep this plan");
    QVERIFY(desk.hasRobot());
    const PlanStore& store = desk.workspace().plans();
    QCOMPARE(store.work().marks.size(), 1U);
    const Point mark = store.frame()->toWorld(store.work().marks.front().at);
    CAIRN_NEAR(length(desk.state().monitor.inControl()->pose().position - mark), robot.state().log.lengthM(), 0.2);
  }
};

const test::Registration<NavigatePageTest> kNavigatePageTest;

}  // namespace cairn::navigate

#include "navigate_page_test.moc"
