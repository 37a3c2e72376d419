#include <QAbstractSpinBox>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QTreeWidget>

#include "app/project/plan/plan_state.h"
#include "app/project/plan_layers.h"
#include "app/project/range/range_state.h"
#include "core/plan/simulated_plan.h"
#include "core/range/tuning.h"
#include "core/route/route_file.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/canvas.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn::range {
namespace {

class RangeWindow : public test::Window {
 public:
  explicit RangeWindow(uint64_t run_count) {
    std::vector<Path> files;
    for (uint64_t seed = 1; seed <= run_count; ++seed) {
      orThrow(saveLog(test::simulatedRun(seed, "g"), files.emplace_back(scratch.path(fmt::format("run{}.csv", seed)))));
    }
    orThrow(open(files));
    settle();
  }

  RangeSession& session() { return states().range().session; }
  Settings settings() { return project().settingsOf<Settings>(tuning()); }
  size_t markerCount() { return get<Plot>("error").content().markers.at(0).count; }

  void showTab(const QString& title) {
    QTabBar* bar = get<QTabWidget>("results").tabBar();
    for (int i = 0; i < bar->count(); ++i) {
      if (bar->tabText(i) == title) QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(i).center());
    }
  }

  void clickPlot(const QString& name, double x) {
    Plot& plot = get<Plot>(name);
    QTest::mouseClick(&plot, Qt::LeftButton, {}, QPointF(plot.pixelOf(x), plot.height() / 2.0).toPoint());
    settle();
  }

  QString score() { return get<QLabel>("score").text(); }

  void selectInOverview(double from_m, double to_m) {
    Plot& plot = get<Plot>("overview");
    test::dragMouse(plot, {plot.pixelOf(from_m), 30}, {plot.pixelOf(to_m), 30});
    settle();
  }

  /// Lays the first run on the corridor's plan, and marks where these of its landmarks lie.
  void markLandmarks(const std::vector<size_t>& landmarks) {
    const sim::World world = orThrow(sim::loadWorld("g"));
    const plan::Grid grid = plan::gridOf(world);
    orThrow(plan::saveRosMap(grid, scratch.path("plan.yaml")));
    sim::CorridorDrive drive(world, orThrow(loadLayout("nomad200")), {.seed = 1});
    drive.finish();
    const Analysis analysis = *session().current();
    PlanWork work{.runs = {{workspace().runs().current()->id, plan::trueAnchors(drive.truePoses(), grid.frame)}}};
    for (const size_t i : landmarks)
      plan::addMark(work.marks,
                    {.at = grid.frame.toPixel(drive.truePoses()[analysis.recordOf(analysis.landmarks()[i])].position)});
    workspace().document().edit("Add a plan", [&](Project& edited) {
      edited.plans[edited.addPlan(Item::ofFile(kPlanKind, scratch.path("plan.yaml")))] = work;
    });
    settle();
  }

  test::Scratch scratch;
};

}  // namespace

class RangePageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void draggingTheSliderMovesTheLandmarksAndIsOneUndoStep() {
    RangeWindow window(1);
    const size_t before = window.markerCount();
    const int steps = window.workspace().document().history().count();
    auto* slider = window.get("main-slider").findChild<QSlider*>();
    const QPointF handle(8 + (slider->width() - 16.0) * slider->value() / slider->maximum(), slider->height() / 2.0);
    test::dragMouse(*slider, handle, handle + QPointF(slider->width() / 3.0, 0));
    window.settle();
    QVERIFY(window.settings().threshold > 2 && window.markerCount() < before);
    QCOMPARE(window.get<TableView>("landmarks").table().row_count, window.markerCount());
    QCOMPARE(window.workspace().document().history().count(), steps + 1);
    window.press(QKeySequence::Undo);
    QCOMPARE(window.markerCount(), before);
  }

  void choosingPaperOffersToTrain() {
    RangeWindow window(2);
    QTest::keyClick(&window.get<QComboBox>("preset"), Qt::Key_Down);
    window.settle();
    QVERIFY(window.get<Banner>("banner").showsProblem());
    window.click("Train on what is open");
    QVERIFY(!window.get<Banner>("banner").isVisible());
    CAIRN_NEAR(window.session().current()->density(), 0.5, 0.1);
    QVERIFY(window.get<Plot>("loss").isVisible() && window.get<Plot>("loss").content().curves.at(1).series.size() > 2);
    window.press(QKeySequence::Undo);
    QVERIFY(window.project().range_models.empty() && window.session().current() == nullptr);
  }

  void allViewsShareTheCursorAndTheSelection() {
    RangeWindow window(1);
    const Analysis analysis = *window.session().current();
    const Cursor& cursor = window.workspace().runs().cursor();
    auto& table = window.get<TableView>("landmarks");
    window.clickPlot("error", analysis.landmarks()[3].distance_m);
    QCOMPARE(table.selectionModel()->selectedRows().value(0).row(), 3);
    QCOMPARE(cursor.position(), analysis.recordOf(analysis.landmarks()[3]));
    QTest::keyClick(&table, Qt::Key_Down);
    QCOMPARE(window.session().selected(), std::optional<size_t>(4));
    window.press(Qt::Key_Period);
    const size_t record = analysis.recordOf(analysis.landmarks()[4]) + 1;
    QCOMPARE(cursor.position(), record);
    QCOMPARE(window.get<Canvas>("ring").table().row(4)[2].text(), Cell(analysis.log().rangesM(record)[4]).text());
    window.press(Qt::Key_K);
    QTRY_VERIFY_WITH_TIMEOUT(cursor.position() > record, 60'000);
  }

  void severalRunsAreComparedAndKeepingOneAddsTests() {
    RangeWindow window(3);
    QCOMPARE(window.get<TableView>("pairs").table().row_count, 3U);
    QCOMPARE(window.get<Plot>("error").content().markers.size(), 3U);
    window.click("keep");
    const size_t kept = window.markerCount();
    test::typeInto(*window.get("main-slider").findChild<QAbstractSpinBox*>(), "3");
    window.settle();
    QCOMPARE(window.get<Plot>("error").content().markers.at(1).count, kept);
    QCOMPARE(window.get<TableView>("consistency").table().columns.back(), "p");
    auto& tree = window.get<QTreeWidget>("project");
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                      tree.visualItemRect(tree.topLevelItem(0)->child(2)).center());
    QTest::keyClick(&tree, Qt::Key_Delete);
    window.settle();
    QCOMPARE(window.get<TableView>("pairs").table().row_count, 1U);
  }

  void oneTableComparesAllMethodsAndGoesWhenItIsStale() {
    RangeWindow window(3);
    window.showTab("Methods");
    window.click("Compare all methods");
    const Table methods = window.get<TableView>("methods").table();
    QCOMPARE(methods.row_count, 9U);
    QCOMPARE(methods.row(5)[0].text() + " " + methods.row(5)[1].text(), "recurrent peaks");
    // The first row is what choosing the paper's preset and training gives.
    QTest::keyClick(&window.get<QComboBox>("preset"), Qt::Key_Down);
    window.settle();
    QCOMPARE(window.get<TableView>("methods").table().row_count, 0U);
    window.click("Train on what is open");
    CAIRN_NEAR(std::stod(methods.row(0)[2].text()),
               std::stod(window.get<TableView>("consistency").table().row(2)[2].text()), 6e-4);
  }

  void aClickInTheSweepAdoptsItsValue() {
    RangeWindow window(2);
    window.showTab("Sweep");
    window.click("start-sweep");
    const QPointF point = window.get<Plot>("sweep").content().curves.at(0).series.at(15);
    window.clickPlot("sweep", point.x());
    QCOMPARE(window.settings().threshold, point.x());
    CAIRN_NEAR(window.session().current()->density(), point.y(), 0.08);
    window.click("fit");
    CAIRN_NEAR(window.session().current()->density(), 0.5, 0.08);
  }

  void oneLogOfTwoLapsIsTunedInOneUndoStep() {
    RangeWindow window(0);
    RangeLog laps(test::simulatedRun(1, "g").rig());
    for (uint64_t seed = 1; seed <= 2; ++seed) {
      const RangeLog lap = test::simulatedRun(seed, "g");
      const double start_m = laps.lengthM();
      for (size_t i = 0; i < lap.size(); ++i) laps.append(lap.rangesM(i), start_m + lap.travelM()[i]);
    }
    orThrow(saveLog(laps, window.scratch.path("laps.csv")));
    orThrow(window.open({window.scratch.path("laps.csv")}));
    window.settle();
    CAIRN_CONTAINS(window.score(), "m driven twice");
    test::typeInto(*window.get("main-slider").findChild<QAbstractSpinBox*>(), "9");
    window.settle();
    const int steps = window.workspace().document().history().count();
    window.click("Tune for me");
    QVERIFY(window.settings().threshold < 4);
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "left out of the search (chance");
    QCOMPARE(window.workspace().document().history().count(), steps + 1);
    window.press(QKeySequence::Undo);
    QCOMPARE(window.settings().threshold, 9.0);
    QVERIFY(!window.get<Banner>("banner").isVisible());
  }

  void anUntickedRunDoesNotCountEvenWhileItIsCurrent() {
    RangeWindow window(3);
    const RunId current = window.workspace().runs().current()->id;
    window.workspace().document().edit("Untick", [&](Project& project) { project.find(current)->shown = false; });
    window.settle();
    QCOMPARE(window.get<TableView>("pairs").table().row_count, 1U);
    CAIRN_CONTAINS(window.get<QLabel>("basis").text(), "run1.csv is not ticked");
  }

  void marksShowOnThePlotsAndAreTunedFor() {
    RangeWindow window(1);
    const Column<Landmark> landmarks = window.session().current()->landmarks();
    const Analysis strong = orThrow(analyse(window.session().current()->log(), {{.threshold = 3}}));
    std::vector<size_t> marked;
    for (size_t i = 0; i < landmarks.size(); ++i) {
      if (std::ranges::count(strong.landmarks(), landmarks[i].sample, &Landmark::sample) > 0) marked.push_back(i);
    }
    window.markLandmarks(marked);
    QCOMPARE(window.get<Plot>("error").content().markers.at(1).name, "Marks found");
    QCOMPARE(window.get<Plot>("error").content().markers.at(1).count, marked.size());
    QCOMPARE(window.get<TableView>("hits").table().row(0)[1].text(), "1");
    window.click("Tune for me");
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "F1 went from");
    QVERIFY(window.markerCount() <= marked.size() + 1);
    window.showTab("Marks");
    window.clickPlot("precision-recall", 0.05);
    QVERIFY(window.markerCount() < marked.size());
  }

  void aDraggedStretchBecomesARunThatStaysOnThePlan() {
    RangeWindow window(1);
    window.markLandmarks({0});
    const plan::PlacedPath whole = window.states().plan().session.current()->outing.path;
    window.selectInOverview(4, 12);
    QVERIFY(window.workspace().layers().all().contains("Selected stretch"));
    window.click("Make it a run");
    const RangeLog& part = window.workspace().runs().current()->log;
    CAIRN_NEAR(part.lengthM(), 8, 0.2);
    QVERIFY(!window.project().items[0].shown && !window.get("stretch-bar").isVisible());
    const plan::PlacedPath placed = window.states().plan().session.current()->outing.path;
    for (const size_t record : {size_t{0}, part.size() / 2})
      CAIRN_NEAR(length(placed.pose(record).position - whole.pose(part.firstRecord() + record).position), 0, 0.03);
    window.press(QKeySequence::Undo);
    QCOMPARE(window.workspace().runs().all().size(), 1U);
  }

  void aStretchBetweenTwoClicksIsTaughtAsARoute() {
    RangeWindow window(1);
    auto& slider = window.get<QSlider>("position");
    QTest::mouseClick(&slider, Qt::LeftButton, {}, QPoint(slider.width() / 4, slider.height() / 2));
    CAIRN_NEAR(slider.value(), slider.maximum() / 4.0, slider.maximum() / 40.0);
    window.press(Qt::Key_BracketLeft);
    window.clickPlot("overview", 16);
    window.press(Qt::Key_BracketRight);
    window.workspace().document().tune(tuning(), {{"threshold", 3.0}});
    const double whole_m = window.workspace().runs().current()->log.lengthM();
    window.click("Teach it as a route");
    QCOMPARE(window.project().itemsOf("route").size(), 1U);
    const RunEntry* taught = window.workspace().runs().find(window.project().itemsOf("route")[0].made_from);
    CAIRN_NEAR(taught->log.lengthM(), 16 - whole_m / 4, 0.8);
    const route::Route route = orThrow(route::loadRoute(window.project().itemsOf("route")[0].file()));
    QCOMPARE(route.landmarks.size(), orThrow(analyse(taught->log, {{.threshold = 3}})).landmarks().size());
    QVERIFY(route.landmarks.size() < orThrow(analyse(taught->log, {})).landmarks().size());
  }

  void theWaterfallIsDarkerWhereTheWallIsNearer() {
    RangeWindow window(1);
    QTest::keyClick(&window.get<QCheckBox>("waterfall"), Qt::Key_Space);
    const PlotContent& content = window.get<Plot>("ranges").content();
    const QImage image = content.backdrop({1, 2}, {10, 16}, Theme());
    // The rows run from 180 degrees down: the fifth looks left at the wall, and the ninth along the corridor.
    QVERIFY(qAlpha(image.pixel(5, 4)) > qAlpha(image.pixel(5, 8)) + 50);
  }

  void aDamagedLogIsNamedAndAMissingOneRelinked() {
    RangeWindow window(1);
    std::filesystem::rename(window.scratch.path("run1.csv"), window.scratch.path("moved.csv"));
    window.workspace().runs().reload(window.project().items[0].id);
    window.settle();
    test::whenAskedForFile(window.scratch.path("moved.csv"));
    window.click("Relink…");
    QVERIFY(window.markerCount() > 5);
    orThrow(window.open({window.scratch.write("<b>.csv", "distance_m,range_90deg\n0,1\n1,one\n2,1\n")}));
    window.settle();
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "<b>.csv: line 3");
  }

  void theDemoDrivesLiveAndSaysThatItIsSimulated() {
    RangeWindow window(0);
    window.click("demo");
    const size_t records = window.session().current()->log().size();
    QVERIFY(window.get<Plot>("error").content().simulated && window.markerCount() > 0);
    QTRY_VERIFY_WITH_TIMEOUT(window.session().current()->log().size() > records + 2, 60'000);
    QVERIFY(!window.workspace().document().isModified());
  }

  void everyViewExports() {
    RangeWindow window(2);
    QCOMPARE(window.views().size(), 14U);
    for (QWidget* widget : window.views()) {
      auto& view = dynamic_cast<Exportable&>(*widget);
      orThrow(exportView(view, window.scratch.path("view.csv")));
      for (const char* name : {"view.png", "view.svg"})
        QCOMPARE(exportView(view, window.scratch.path(name)).has_value(), !view.figureSize().isEmpty());
    }
    orThrow(exportView(window.get<Plot>("error"), window.scratch.path("error.svg")));
    CAIRN_CONTAINS(QString::fromStdString(window.scratch.read("error.svg")), "Prediction error");
  }
};

const test::Registration<RangePageTest> kRangePageTest;

}  // namespace cairn::range

#include "range_page_test.moc"
