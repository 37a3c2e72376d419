#include <QAbstractSpinBox>
#include <QPainter>
#include <QPdfWriter>
#include <QTreeWidget>
#include <QXmlStreamReader>

#include "app/project/plan/mark_editor.h"
#include "app/project/plan/placing.h"
#include "app/project/plan/plan_state.h"
#include "app/project/range/range_state.h"
#include "app/workbench/plan_backdrop.h"
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"
#include "core/plan/simulated_plan.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/table_view.h"

namespace cairn::plan {
namespace {

class PlanWindow : public test::Window {
 public:
  PlanStore& store() { return workspace().plans(); }
  PlanSession& session() { return states().plan().session; }
  Canvas& canvas() { return get<Canvas>("plan"); }
  const std::vector<Mark>& marks() { return store().work().marks; }

  void openByDialog(const Path& path) {
    test::whenAskedForFile(path);
    press(QKeySequence::Open);
  }

  void clickAt(Pixel at, Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, canvas().viewport().toView(toScene(at)).toPoint());
    settle();
  }

  void drag(Pixel from, Pixel to, Qt::KeyboardModifiers modifiers = {}) {
    test::dragMouse(canvas(), canvas().viewport().toView(toScene(from)), canvas().viewport().toView(toScene(to)),
                    modifiers);
    settle();
  }

  void measure(Pixel from, Pixel to, const QString& length_m) {
    press(Qt::Key_S);
    test::whenDialog([length_m](QDialog& dialog) { test::typeInto(*dialog.findChild<QLineEdit*>(), length_m); });
    drag(from, to);
  }

  void chooseRun(int row) {
    auto& tree = get<QTreeWidget>("project");
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                      tree.visualItemRect(tree.topLevelItem(0)->child(row)).center());
    settle();
  }

  double missM(size_t record, Point truth) { return length(store().frame()->toWorld(placeOf(record)) - truth); }

  Pixel placeOf(size_t record) {
    return store().frame()->toPixel(session().current()->outing.path.pose(record).position);
  }
};

bool isWellFormed(const std::string& xml) {
  QXmlStreamReader reader(QByteArray::fromStdString(xml));
  while (!reader.atEnd()) reader.readNext();
  return !reader.hasError();
}

}  // namespace

class PlanPageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void theWholeStory() {
    const test::Scratch scratch;
    const sim::World world = orThrow(sim::loadWorld("a"));
    const Grid grid = gridOf(world);
    const auto at = [&](Point place) { return grid.frame.toPixel(place); };
    orThrow(savePicture(grid.cells, scratch.path("floor.png")));
    PlanWindow window;
    window.openByDialog(scratch.path("floor.png"));
    QVERIFY(window.canvas().isVisible() && !window.store().hasScale());
    window.measure(at({-3, 0}), at({17, 0}), "20,0 m");
    CAIRN_NEAR(window.store().frame()->m_per_px, grid.frame.m_per_px, 1e-4);

    for (int run = 0; run < 2; ++run) {
      sim::CorridorDrive drive(world, orThrow(loadLayout("nomad200")),
                               {.seed = 1U + static_cast<uint64_t>(run), .veer_rad_per_m = 0.01});
      orThrow(saveLog(drive.finish(), scratch.path(fmt::format("run{}.csv", run))));
      window.openByDialog(scratch.path(fmt::format("run{}.csv", run)));
      window.press(Qt::CTRL | Qt::Key_2);
      window.chooseRun(run);
      window.press(Qt::Key_P);
      window.drag(at(drive.truePoses()[0].position), at({4, 1}));
      window.press(Qt::Key_I);
      const size_t last = drive.log().size() - 1;
      window.drag(window.placeOf(last), at(drive.truePoses()[last].position));
      QCOMPARE(window.store().work().anchorsOf(window.session().current()->id).pins.size(), 1U);
      CAIRN_NEAR(
          pixelsBetween(window.placeOf(last / 2), at(drive.truePoses()[last / 2].position)) * grid.frame.m_per_px, 0,
          0.25);
    }
    QVERIFY(window.session().clusters().size() >= 2);

    window.press(Qt::Key_M);
    window.clickAt(at({7, 0}));
    window.press(Qt::Key_Return);
    test::typeInto(*QApplication::focusWidget(), "=Lab <b> & co");
    window.press(Qt::Key_V);
    window.clickAt(window.session().current()->landmarks.at(1));
    QCOMPARE(window.states().range().session.selected(), std::optional<size_t>(1));
    window.press(Qt::Key_A);
    const std::vector<Mark> marked = window.marks();
    QVERIFY(marked.size() == 2 && marked[0].name == "=Lab <b> & co" && marked[1].kind == Mark::Kind::kAccepted);
    QVERIFY(window.session().scores().back().matched > 0);

    const size_t picked = window.session().current()->landmarks.size();
    test::typeInto(*window.get("main-slider").findChild<QAbstractSpinBox*>(), "8");
    window.settle();
    QVERIFY(window.session().current()->landmarks.size() < picked);
    window.canvas().setFocus();
    window.measure(at({-3, 0}), at({17, 0}), "21");
    QVERIFY(window.marks() == marked);

    const Project finished = window.project();
    const QUndoStack& history = window.workspace().document().history();
    QCOMPARE(history.count(), 13);
    for (int step = 0; step < 13; ++step) window.press(QKeySequence::Undo);
    QVERIFY(window.project() == Project());
    for (int step = 0; step < 13; ++step) window.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
    QVERIFY(window.project() == finished);

    test::whenAskedForFile(scratch.path("lab.cairn"));
    window.press(QKeySequence::Save);
    window.press(QKeySequence::New);
    QVERIFY(window.project() == Project());
    window.openByDialog(scratch.path("lab.cairn"));
    QVERIFY(window.project() == finished && window.canvas().isVisible());

    for (const char* name : {"plan.png", "plan.svg", "plan.pdf", "plan.csv"}) {
      test::whenAskedForFile(scratch.path(name));
      window.canvas().actions().front()->trigger();
    }
    QVERIFY(orThrow(loadImage(scratch.path("plan.png"))).width() >= 1000);
    QVERIFY(isWellFormed(scratch.read("plan.svg")) && scratch.read("plan.pdf").starts_with("%PDF"));
    CAIRN_CONTAINS(toQt(scratch.read("plan.svg")), "=Lab &lt;b&gt; &amp; co");
    CAIRN_CONTAINS(toQt(scratch.read("plan.csv")), "'=Lab <b> & co,");
    const Survey scripted = orThrow(surveyOf(finished, "", true));
    QCOMPARE(toCsv(scoreTable(scoreAgainst(scripted.marks, scripted.frame, scripted.runs, {}))),
             toCsv(window.get<TableView>("score").table()));
  }

  void aRunIsPlacedFittedAndItsLandmarkNamed() {
    const test::Scratch scratch;
    const sim::World world = orThrow(sim::loadWorld("g"));
    const Grid grid = gridOf(world);
    sim::CorridorDrive drive(world, orThrow(loadLayout("nomad200")), {.veer_rad_per_m = 0.02});
    orThrow(saveLog(drive.finish(), scratch.path("run.csv")));
    orThrow(saveRosMap(grid, scratch.path("map.yaml")));
    PlanWindow window;
    window.openByDialog(scratch.path("run.csv"));
    window.openByDialog(scratch.path("map.yaml"));
    const size_t last = drive.log().size() - 1;
    const Point end = drive.truePoses()[last].position;

    // The banner must not change, and so shift the plan, while the button is down.
    window.click("Place it");
    const QString note = window.get<Banner>("banner").text();
    const QPoint start = window.canvas().viewport().toView(toScene(grid.frame.toPixel({0.2, 0.9}))).toPoint();
    QTest::mousePress(&window.canvas(), Qt::LeftButton, {}, start);
    window.settle();
    QVERIFY(window.store().work().runs.size() == 1 && window.get<Banner>("banner").text() == note);
    QTest::mouseRelease(&window.canvas(), Qt::LeftButton, {}, start);
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "drifts");

    QVERIFY(window.missM(last, end) > 3);
    window.pages().setFocus();
    window.press(Qt::Key_F);
    CAIRN_NEAR(window.missM(last, end), 0, 0.3);
    window.press(QKeySequence::Undo);
    QVERIFY(window.missM(last, end) > 3);
    window.click("Unpin");
    window.click("Fit to the walls");
    CAIRN_NEAR(window.missM(last, end), 0, 0.3);

    window.press(Qt::Key_V);
    window.clickAt(window.session().current()->landmarks.at(2));
    window.press(Qt::Key_Return);
    test::typeInto(*QApplication::focusWidget(), "Door");
    QVERIFY(window.marks().size() == 1 && window.marks()[0].name == "Door");
    orThrow(exportView(window.canvas(), scratch.path("plan.png")));
    const QImage figure = orThrow(loadImage(scratch.path("plan.png")));
    CAIRN_NEAR(1.0 * figure.width() / figure.dotsPerMeterX(), 0.178, 0.001);
    QVERIFY(figure.dotsPerMeterX() * 0.0254 > 300);
  }

  void aPdfPlanStaysVectorInAFigure() {
    const test::Scratch scratch;
    {
      QPdfWriter pdf(toQt(scratch.path("floor.pdf")));
      pdf.setPageMargins({});
      QPainter(&pdf).fillRect(0, 0, pdf.width() / 2, pdf.height() / 4, Qt::black);
    }
    PlanWindow window;
    window.openByDialog(scratch.path("floor.pdf"));
    orThrow(exportView(window.canvas(), scratch.path("figure.svg"), QSize(400, 500)));
    QVERIFY(scratch.read("figure.svg").find("<image") == std::string::npos);
    orThrow(exportView(window.canvas(), scratch.path("figure.png"), QSize(400, 500)));
    const QImage figure = orThrow(loadImage(scratch.path("figure.png")));
    const auto is_dark = [&](double x, double y) {
      return qGray(figure.pixel(qRound(x * figure.width()), qRound(y * figure.height()))) < 60;
    };
    QVERIFY(is_dark(0.44, 0.2) && !is_dark(0.56, 0.2) && !is_dark(0.44, 0.36));
  }

  void marksAreSelectedMovedAndDeletedTogether() {
    PlanWindow window;
    window.press(Qt::CTRL | Qt::Key_2);
    window.click("demo");
    QCOMPARE(window.session().clusters().at(0).passes, 6U);
    window.press(Qt::Key_M);
    for (const double x : {300, 600, 1500}) window.clickAt({x, 100});
    const std::vector<Mark> before = window.marks();
    // The whole legend fits one column of a paper.
    const test::Scratch scratch;
    orThrow(exportView(window.canvas(), scratch.path("column.svg"), QSize(336, 200)));
    CAIRN_CONTAINS(toQt(scratch.read("column.svg")), "Marked");
    window.press(Qt::Key_V);
    QTest::keyClick(&window.canvas(), Qt::Key_Escape);
    window.drag({200, 20}, {700, 200}, Qt::ShiftModifier);
    QCOMPARE(window.get<TableView>("marks").selectionModel()->selectedRows().size(), 2);
    window.drag(before[0].at, {before[0].at.x + 100, before[0].at.y});
    QTest::keyClick(&window.canvas(), Qt::Key_Down, Qt::ShiftModifier);
    CAIRN_NEAR(window.marks()[1].at.x - before[1].at.x, 100, 4);
    QVERIFY(window.marks()[1].at.y > before[1].at.y && window.marks()[2] == before[2]);
    window.press(QKeySequence::Delete);
    QVERIFY(window.marks() == std::vector{before[2]});
    window.press(Qt::Key_X);
    CAIRN_NEAR(pixelsBetween(window.marks().back().at, window.placeOf(0)), 0, 1e-9);
  }

  void aPlanIsDrawnFromARunAndClosingAsksFirst() {
    const test::Scratch scratch;
    orThrow(saveLog(test::simulatedRun(1), scratch.path("run.csv")));
    PlanWindow window;
    window.openByDialog(scratch.path("run.csv"));
    window.press(Qt::CTRL | Qt::Key_2);
    window.click("Draw a plan");
    QVERIFY(window.store().hasScale() && window.session().current() != nullptr);
    QCOMPARE(qGray(window.store().loaded()->picture.image.pixel(toScene(window.placeOf(100)).toPoint())), +kFree);
    test::whenDialog([](QDialog& dialog) { test::Window::clickButton(dialog, "Cancel"); });
    QVERIFY(!window.close());
    test::whenDialog([](QDialog& dialog) { test::Window::clickButton(dialog, "Discard"); });
    QVERIFY(window.close());
  }
};

const test::Registration<PlanPageTest> kPlanPageTest;

}  // namespace cairn::plan

#include "plan_page_test.moc"
