#include "app/workbench/import/import_dialog.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <QTreeWidget>

#include "core/formats/text/qt_text.h"
#include "tests/core/formats/bag/samples.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"

namespace cairn {

class ImportDialogTest : public QObject {
  Q_OBJECT

  struct Shown : ImportDialog {
    explicit Shown(const Path& log, const Values& options = {}) : ImportDialog(log, options) {
      show();
      settle();
    }
    void settle() {
      if (!QTest::qWaitFor([this] { return !isBusy(); }, 30'000)) throw Error("the dialog stays busy");
    }
    QString verdict() {
      settle();
      return findChild<Banner*>()->text() + findChild<QLabel*>("verdict")->text();
    }
    QTableWidget* grid(const char* name = "columns") { return findChild<QTableWidget*>(name); }
    QPushButton* openButton() { return findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open); }
    QString plainLog(const Path& log) {
      return test::plainOf(loadLog(log, orThrow(LogOptions::schema().changed({}, options()))));
    }

    void clickWithFile(const QString& label, const Path& file) {
      test::whenAskedForFile(file);
      test::Window::clickButton(*this, label);
    }
  };

  static ImportDialog& awaitDialog(test::Window& window) {
    const auto ready = [&] {
      return window.findChild<ImportDialog*>() != nullptr && !window.findChild<ImportDialog*>()->isBusy();
    };
    if (!QTest::qWaitFor(ready, 30'000)) throw Error("no dialog opens");
    return *window.findChild<ImportDialog*>();
  }

  static void pick(QWidget* within, const char* name, const QString& start_of_text) {
    auto* box = within->findChild<QComboBox*>(name);
    const int row = box->findText(start_of_text, Qt::MatchStartsWith);
    QVERIFY2(row >= 0, qPrintable(start_of_text));
    box->setFocus(Qt::MouseFocusReason);
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(row, 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
  }

  static void selectColumns(QTableWidget* grid, int first, int last) {
    QHeaderView* titles = grid->horizontalHeader();
    const auto middle = [&](int column) { return QPoint(titles->sectionViewportPosition(column) + 20, 5); };
    QTest::mouseClick(titles->viewport(), Qt::LeftButton, {}, middle(first));
    QTest::mouseClick(titles->viewport(), Qt::LeftButton, Qt::ShiftModifier, middle(last));
  }

 private Q_SLOTS:
  void aBareTableNeedsOnlyALayoutAndAStep() {
    const test::Scratch scratch;
    Shown dialog(scratch.write("run.data", "1,2,3,4,1,2,3,4,<b>left\n2,2,3,4,1,2,3,4,right\n"));
    CAIRN_CONTAINS(dialog.verdict(), "where its sensors point");
    QVERIFY(!dialog.openButton()->isEnabled());
    QCOMPARE(dialog.grid()->item(3, 8)->text(), "<b>left");
    pick(&dialog, "layout", "Pioneer 2-DX, front");
    CAIRN_CONTAINS(dialog.verdict(), "no odometry");
    pick(&dialog, "odometry", "None: a fixed step");
    auto* step = dialog.findChild<QDoubleSpinBox*>("step");
    step->selectAll();
    QTest::keyClicks(step, "2");
    CAIRN_CONTAINS(dialog.verdict(), "2 records of 8 sensors, along 2.0 m");
    QTest::mouseClick(dialog.openButton(), Qt::LeftButton);
    QCOMPARE(dialog.result(), QDialog::Accepted);
    QVERIFY(dialog.options() == (Values{{"layout", "pioneer-front"}, {"step", 2.0}}));
  }

  void twoFilesAreAssignedJoinedSavedAndLoaded() {
    const test::Scratch scratch;
    const Path log = scratch.write("sonar.txt", "1000 1500 700\n1500 2500 800\n");
    const Path poses = scratch.write("poses.txt", "1000 0 0 0\n2000 2000 0 200\n");
    Shown dialog(log);
    pick(dialog.grid(), "role0", "Time");
    pick(dialog.grid(), "unit0", "ms");
    selectColumns(dialog.grid(), 1, 2);
    pick(dialog.grid(), "unit1", "mm");
    for (const auto& [name, text] : {std::pair("bearing1", "-22,5"), {"bearing2", "90"}}) {
      auto* bearing = dialog.grid()->findChild<QLineEdit*>(name);
      QTest::keyClicks(bearing, text);
      QTest::keyClick(bearing, Qt::Key_Return);
      QVERIFY(dialog.isVisible());
    }
    pick(&dialog, "odometry", "In a second table");
    dialog.clickWithFile("Choose…", poses);
    CAIRN_CONTAINS(dialog.verdict(), "needs a time, x and y");
    QTableWidget* grid = dialog.grid("pose-columns");
    QVERIFY(grid->isVisible());
    for (const auto& [name, text] : {std::pair("role0", "Time"),
                                     {"unit0", "ms"},
                                     {"role1", "x"},
                                     {"unit1", "mm"},
                                     {"role2", "y"},
                                     {"role3", "Heading"},
                                     {"unit3", "0.1 deg"}}) {
      pick(grid, name, text);
    }
    CAIRN_CONTAINS(dialog.verdict(), "2 records of 2 sensors, along 1.0 m");
    QCOMPARE(dialog.plainLog(log),
             "time_s,x_m,y_m,heading_deg,range_-22.5deg,range_90deg\n1,0,0,0,1.5,0.7\n1.5,1,0,10,2.5,0.8\n");

    dialog.clickWithFile("Save mapping…", scratch.path("ours.json"));
    QCOMPARE(test::plainOf(loadLog(log, {.mapping = scratch.path("ours.json")})), dialog.plainLog(log));
    Shown other(log);
    other.clickWithFile("Load mapping…", scratch.path("ours.json"));
    QCOMPARE(other.verdict(), dialog.verdict());
    QCOMPARE(other.grid()->findChild<QLineEdit*>("bearing1")->text(), "-22.5");
  }

  void changingOneColumnLeavesTheHeadersMeaningToTheOthers() {
    const test::Scratch scratch;
    const Path log =
        scratch.write("a.csv", "X [mm];Y [mm];Heading;\"Range_22,5deg (cm)\";Note, *\n0;0;0;150;a\n500;0;0;160;b\n");
    Shown dialog(log);
    CAIRN_CONTAINS(dialog.verdict(), "degrees or radians");
    pick(dialog.grid(), "unit2", "rad");
    QCOMPARE(dialog.plainLog(log), "x_m,y_m,heading_deg,range_22.5deg\n0,0,0,1.5\n0.5,0,0,1.6\n");
  }

  void aBagsTopicsAreTicked() {
    Shown dialog(test::sampleBag("humble"), {{"topics", "/sonar2"}});
    CAIRN_CONTAINS(dialog.verdict(), "12 records of 1 sensors");
    auto* list = dialog.findChild<QTreeWidget*>("topics");
    list->setCurrentItem(list->findItems("/sonar10", Qt::MatchExactly).at(0));
    QTest::keyClick(list, Qt::Key_Space);
    CAIRN_CONTAINS(dialog.verdict(), "12 records of 2 sensors");
    QCOMPARE(toText(dialog.options().at("topics")), "/sonar2,/sonar10");
  }

  void filesOpenedTogetherAreAskedAboutOnce() {
    const test::Scratch scratch;
    test::Window window;
    const std::string rows = "1,2,3,4,1,2,3,4\n2,2,3,4,1,2,3,4\n3,2,3,4,1,2,3,4\n";
    orThrow(window.open({scratch.write("a.data", rows), scratch.write("b.data", rows + rows)}));
    ImportDialog& dialog = awaitDialog(window);
    QVERIFY(!dialog.isModal());
    pick(&dialog, "layout", "Pioneer 2-DX, front");
    pick(&dialog, "odometry", "None: a fixed step");
    test::Window::clickButton(dialog, "Open");
    window.settle();
    QCOMPARE(window.workspace().runs().all().at(0).log.size(), 3U);
    QCOMPARE(window.workspace().runs().all().at(1).log.size(), 6U);
    QCOMPARE(toText(window.project().items.at(1).options.at("layout")), "pioneer-front");
  }

  void afterACancelTheBannerStillOffersTheDialog() {
    const test::Scratch scratch;
    test::Window window;
    orThrow(window.open({scratch.write("run.csv", "range_0deg\n1\n2\n3\n")}));
    ImportDialog& first = awaitDialog(window);
    QVERIFY(!first.findChild<Banner*>()->text().contains("--"));
    test::Window::clickButton(first, "Cancel");
    test::whenDialog([](QDialog& dialog) {
      if (!QTest::qWaitFor([&] { return dialog.findChild<QComboBox*>("layout") != nullptr; })) return dialog.reject();
      pick(&dialog, "odometry", "None: a fixed step");
      test::Window::clickButton(dialog, "Open");
    });
    window.click("How to read it…");
    QCOMPARE(window.workspace().runs().current()->log.size(), 3U);
  }

  void twoBareTablesNeedOnlyALayout() {
    std::string sonars;
    std::string poses;
    for (int row = 0; row < 40; ++row) {
      const double turn_rad = row / 20.0;
      sonars += fmt::format("{} 5110 {} 2320 2360 900 {} 2160 1190\n", 86'000 + 200 * row, 1500 + 7 * (row % 9),
                            700 + row % 5);
      poses += fmt::format("{} {:.0f} {:.0f} {:.0f}\n", 86'000 + 200 * row, 1500 * std::sin(turn_rad),
                           1500 * (1 - std::cos(turn_rad)), 10 * degrees(turn_rad));
    }
    const test::Scratch scratch;
    test::Window window;
    orThrow(window.open({scratch.write("odometry.txt", poses), scratch.write("sonars.txt", sonars)}));
    ImportDialog& dialog = awaitDialog(window);
    pick(&dialog, "layout", "Pioneer 2-DX, front");
    test::Window::clickButton(dialog, "Open");
    window.settle();
    QCOMPARE(window.project().items.size(), 1U);
    const RangeLog& log = window.workspace().runs().current()->log;
    QVERIFY(log.size() == 40 && log.timesS()[5] == 87 && log.rangesM(0)[1] == 1.5F);
    CAIRN_NEAR(log.pose(20).heading_rad, 1, 0.01);
    CAIRN_NEAR(log.lengthM(), 1.5 * 39 / 20, 0.01);
  }

  void aFileThatIsNoLogSaysSo() {
    const test::Scratch scratch;
    Shown dialog(scratch.write("letter.txt", "Dear all\n"));
    CAIRN_CONTAINS(dialog.verdict(), "no table of numbers");
    QVERIFY(!dialog.openButton()->isEnabled());
  }
};

const test::Registration<ImportDialogTest> kImportDialogTest;

}  // namespace cairn

#include "import_dialog_test.moc"
