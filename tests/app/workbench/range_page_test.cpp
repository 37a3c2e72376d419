#include <QAbstractSpinBox>
#include <QComboBox>
#include <QSlider>
#include <QTreeWidget>

#include "app/project/range/range_session.h"
#include "app/project/range/range_state.h"
#include "core/range/tuning.h"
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

  void severalRunsAreComparedAndAPinAddsTests() {
    RangeWindow window(3);
    QCOMPARE(window.get<TableView>("pairs").table().row_count, 3U);
    QCOMPARE(window.get<Plot>("error").content().markers.size(), 3U);
    window.click("pin");
    const size_t pinned = window.markerCount();
    test::typeInto(*window.get("main-slider").findChild<QAbstractSpinBox*>(), "3");
    window.settle();
    QCOMPARE(window.get<Plot>("error").content().markers.at(1).count, pinned);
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
               std::stod(window.get<TableView>("consistency").table().row(0)[2].text()), 6e-4);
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
    QCOMPARE(window.views().size(), 11U);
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
