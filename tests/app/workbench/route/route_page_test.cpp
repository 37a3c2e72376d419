#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QSignalSpy>

#include "app/project/plan_layers.h"
#include "app/project/route/route_actions.h"
#include "app/project/route/route_state.h"
#include "app/workbench/devices/robot_panel.h"
#include "core/route/route_file.h"
#include "tests/core/route/lesson.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/canvas.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn::route {
namespace {

QString statusOf(test::Window& window) { return window.get<QLabel>("route-status").text(); }

void clickAt(test::Window& window, const QString& plot_name, double x) {
  auto& plot = window.get<Plot>(plot_name);
  QTest::mouseClick(&plot, Qt::LeftButton, {}, QPoint(qRound(plot.pixelOf(x)), plot.height() / 2));
  window.settle();
}

void addRun(test::Window& window, const RangeLog& log, const Path& file) {
  orThrow(saveLog(log, file));
  window.workspace().addAndChoose(runItem(file));
  window.settle();
}

}  // namespace

class RoutePageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theDemoShowsEachSensorAndTheRobotOnThePlan() {
    test::Window window;
    window.click("demo");
    QCOMPARE(window.get<Banner>("route-banner").text(), "");
    QCOMPARE(window.get<Plot>("evidence").content().curves.size(), 3U);
    QVERIFY(window.get<Plot>("belief").content().simulated);
    CAIRN_CONTAINS(QString::fromStdString(toCsv(window.get<TableView>("route-changes").table())), "appeared");
    CAIRN_CONTAINS(QString::fromStdString(toCsv(window.get<TableView>("route-fixes").table())), ",lost,");

    clickAt(window, "belief", 18);
    CAIRN_CONTAINS(statusOf(window), "Located at 1");
    const Point shown = window.workspace().layers().all().at("Route").spots.at(0).place;
    // The taught path cuts the corner, so it is a little shorter than the site's way.
    QVERIFY(length(shown - Site::wing(22, 3).poseAt(18.3).position) < 0.6);

    const QSignalSpy announced(&window.workspace(), &Workspace::announced);
    for (int step = 0; step < 200; ++step) window.workspace().runs().cursor().step(1);
    QCOMPARE(announced.size(), 1);
    QCOMPARE(announced[0][0].toString(), "Passing Charger");
  }

  void teachesARunAndLocatesAnother() {
    const test::Scratch scratch;
    const Lesson lesson(Site::wing(15, 3), 15, {.laser = true});
    test::Window window;
    addRun(window, lesson.teacher.drive().log, scratch.path("first.csv"));
    const auto& map = window.get<Canvas>("route-map");
    QVERIFY(!window.get("belief").isVisible());
    QVERIFY(map.rect().contains(map.viewport().toView({8, 0}).toPoint()));
    window.click("Teach");
    QVERIFY(window.get("belief").isVisible());
    QCOMPARE(window.project().itemsOf(kRouteKind).size(), 1U);
    QVERIFY(!window.get("route-follow").isEnabled());

    addRun(window, lesson.driven(lesson.site, 4, 10).drive().log, scratch.path("second.csv"));
    clickAt(window, "route-history", 4);
    const double route_m = window.states().route().session.fix()->place.route_m;
    CAIRN_NEAR(route_m, 8, 0.3);

    test::whenDialog([](QDialog& dialog) { test::typeInto(*dialog.findChild<QLineEdit*>(), "<b>Desk"); });
    window.click("Add here…");
    QCOMPARE(window.get<QComboBox>("route-goal").itemText(1), "to <b>Desk");
    const auto stored = [&] { return orThrow(loadRoute(window.workspace().chosen(kRouteKind)->file())); };
    CAIRN_NEAR(orThrow(stored().markNamed("<b>Desk")).route_m, route_m, 1e-6);
    window.press(QKeySequence::Undo);
    QVERIFY(stored().marks.empty());
    QCOMPARE(window.get<QComboBox>("route-goal").count(), 2);
    QCOMPARE(window.get<QComboBox>("route-goal").itemText(1), "to the start");
  }

  void aDamagedRouteIsReported() {
    const test::Scratch scratch;
    const std::string content = encode(Lesson(Site::wing(8, 3), 3).route);
    test::Window window;
    orThrow(window.open({scratch.write("cut.route", content.substr(0, content.size() - 9))}));
    window.settle();
    CAIRN_CONTAINS(window.get<Banner>("route-banner").text(), "cut.route: the route is damaged");
  }

  void followNeedsAnArmedRobotAndStopDisarmsIt() {
    const test::Scratch scratch;
    test::Window window;
    orThrow(window.open({scratch.write("wing.route", encode(Lesson(Site::wing(8, 3), 3).route))}));
    window.settle();
    window.press(Qt::CTRL | Qt::Key_R);
    window.findChild<devices::RobotPanel*>()->connectTwin({devices::RobotKind::kPioneer});
    QVERIFY(QTest::qWaitFor([&] { return window.get("route-follow").isEnabled(); }, 30'000));
    RouteActions& actions = window.states().route().actions;
    CAIRN_CONTAINS(test::failureOf(actions.startRepeat({})), "arm the robot first");

    // A busy machine may make the guard refuse.
    QVERIFY(QTest::qWaitFor([&] { return actions.robot()->arm() && actions.robot()->state().armed; }, 30'000));
    test::Window::clickButton(window, "route-follow");
    QCOMPARE(QString::fromStdString(actions.robot()->procedureName()), "Following the route");
    test::Window::clickButton(window, "route-stop");
    QVERIFY(actions.robot()->procedureName().empty());
    QVERIFY(QTest::qWaitFor([&] { return !actions.robot()->state().armed; }, 30'000));
  }
};

const test::Registration<RoutePageTest> kRoutePageTest;

}  // namespace cairn::route

#include "route_page_test.moc"
