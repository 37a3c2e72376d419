#include <QAction>

#include "app/project/plan/plan_state.h"
#include "app/project/project_file.h"
#include "app/workbench/plan_backdrop.h"
#include "core/formats/plan/plan_file.h"
#include "tests/core/mapping/test_building.h"
#include "tests/support/window_testing.h"

namespace cairn::plan {
namespace {

class DrawingWindow : public test::Window {
 public:
  DrawingWindow() {
    addRun("first.csv", {{0, 0}, {22, 0}, {22, 10}});
    press(Qt::CTRL | Qt::Key_2);
  }

  void addRun(const std::string& name, const std::vector<Point>& corners) {
    orThrow(saveLog(
        mapping::logAlong(mapping::ringCorridor(22, 12, 4), mapping::fanOf(181, 30), mapping::posesAlong(corners)),
        scratch.path(name)));
    workspace().addAndChoose(runItem(scratch.path(name)));
    settle();
  }

  void choose(const QString& text) {
    const QList<QAction*> actions = findChildren<QAction*>();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    if (action == actions.end() || !(*action)->isEnabled()) throw Error("{} cannot be chosen", text.toStdString());
    (*action)->trigger();
    settle();
  }

  QPointF inView(Point place) {
    return get<Canvas>("plan").viewport().toView(toScene(store().frame()->toPixel(place)));
  }
  void clickAt(Point place) {
    QTest::mouseClick(&get<Canvas>("plan"), Qt::LeftButton, {}, inView(place).toPoint());
    settle();
  }
  void drag(Point from, Point to) {
    test::dragMouse(get<Canvas>("plan"), inView(from), inView(to));
    settle();
  }

  PlanStore& store() { return workspace().plans(); }
  Point markPlace() { return store().frame()->toWorld(store().work().marks.at(0).at); }
  int greyAt(Point place) {
    const Pixel at = store().frame()->toPixel(place);
    return qGray(store().loaded()->picture.image.pixel(static_cast<int>(at.x), static_cast<int>(at.y)));
  }
  Point endOfFirstRun() {
    const PlacedPath& path = states().plan().session.runs().at(0).outing.path;
    return path.pose(path.log().size() - 1).position;
  }

  test::Scratch scratch;
};

}  // namespace

class PlanDrawingTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void fromRawLogsToNav2() {
    DrawingWindow window;
    window.choose("Draw a plan");
    CAIRN_NEAR(length(window.endOfFirstRun() - Point{22, 10}), 0, 0.15);
    window.store().edit("Mark", [&](PlanWork& work) {
      addMark(work.marks, {.at = window.store().frame()->toPixel({20, 0.5}), .name = "Door"});
    });

    window.choose("Turn left");
    CAIRN_NEAR(length(window.markPlace() - Point{-0.5, 20}), 0, 0.01);
    CAIRN_NEAR(length(window.endOfFirstRun() - Point{-10, 22}), 0, 0.15);
    window.addRun("second.csv", {{22, 8}, {22, 0}, {0, 0}, {0, 12}, {10, 12}});
    window.choose("Draw again");
    QCOMPARE(window.project().itemsOf(kPlanKind).size(), size_t{1});
    QCOMPARE(window.store().work().runs.size(), size_t{2});
    CAIRN_NEAR(length(window.markPlace() - Point{-0.5, 20}), 0, 0.1);
    QCOMPARE(window.greyAt({-12, 8}), +kFree);

    orThrow(saveProject(window.project(), window.scratch.path("lab.cairn")));
    QVERIFY(orThrow(loadProject(window.scratch.path("lab.cairn"), {})).plans == window.project().plans);
    test::whenAskedForFile(window.scratch.path("nav.yaml"));
    window.choose("Export for Nav2…");
    CAIRN_CONTAINS(window.scratch.read("nav.waypoints.yaml").c_str(), "\"Door\"");
    const test::Outcome outcome =
        test::runProgram("cairn-cli", {"plan", "export", window.scratch.path("lab.cairn").string(), "--out",
                                       window.scratch.path("cli.yaml").string()});
    QCOMPARE(outcome.exit_code, 0);
    QCOMPARE(window.scratch.read("cli.graph.geojson"), window.scratch.read("nav.graph.geojson"));
  }

  void editsKeepCoordinatesAndAreUndone() {
    DrawingWindow window;
    window.choose("Draw a plan");
    const Project drawn = window.project();
    const int width_px = window.store().frame()->width_px;
    window.choose("Crop");
    window.drag({10, 11}, {23.2, -1.3});
    QVERIFY(window.store().frame()->width_px < width_px - 150);
    CAIRN_NEAR(length(window.endOfFirstRun() - Point{22, 10}), 0, 0.15);
    const auto has_wall = [&] {
      return std::ranges::any_of(std::array{-0.05, 0.0, 0.05}, [&](double off_m) {
        return window.greyAt({22.5, -1 + off_m}) == kOccupied;
      });
    };
    QVERIFY(has_wall());
    window.choose("Erase");
    window.drag({21, 0}, {23, -1.25});
    QVERIFY(!has_wall());
    window.choose("Set the origin");
    window.clickAt({22, 0});
    CAIRN_NEAR(length(window.endOfFirstRun() - Point{0, 10}), 0, 0.2);
    test::whenDialog([](QDialog& dialog) { test::typeInto(*dialog.findChild<QLineEdit*>(), "0,1"); });
    window.choose("Type the scale…");
    CAIRN_NEAR(length(window.endOfFirstRun() - Point{0, 20}), 0, 0.4);
    for (int step = 0; step < 4; ++step) window.press(QKeySequence::Undo);
    QVERIFY(window.project().plans == drawn.plans && window.project().items == drawn.items);
    QCOMPARE(window.store().frame()->width_px, width_px);
  }

  void aClosureIsStruckOutAndTiedAgain() {
    DrawingWindow window;
    window.addRun("second.csv", {{22, 7}, {22, 0}, {8, 0}});
    window.choose("Draw a plan");
    const DrawnPlan drawn = window.store().work().drawn.value();
    const std::vector<Start>& track = window.store().work().anchorsOf(drawn.runs[drawn.closures.at(0).to.run]).track;
    const Pixel closure = std::ranges::lower_bound(track, drawn.closures[0].to.record, {}, &Pin::record)->at;
    window.choose("Strike out a closure");
    window.clickAt(window.store().frame()->toWorld(closure));
    CAIRN_CONTAINS(troubleWith(window.project(), window.store().id()).c_str(), "is not on it");
    window.press(QKeySequence::Undo);
    window.choose("Tie two places");
    window.drag({15, 1}, {15.5, 1});
    QCOMPARE(window.store().work().drawn->corrections.ties.size(), size_t{1});
  }

  void aCancelledDrawingLeavesNothing() {
    DrawingWindow window;
    window.states().plan().drawer.draw();
    window.states().plan().drawer.cancel();
    window.settle();
    QVERIFY(window.project().itemsOf(kPlanKind).empty());
    QTRY_VERIFY(!window.states().plan().drawer.isBusy());
  }
};

const test::Registration<PlanDrawingTest> kPlanDrawingTest;

}  // namespace cairn::plan

#include "plan_drawing_test.moc"
