#include <QLabel>
#include <QMenu>
#include <QScrollBar>
#include <QStatusBar>
#include <QTextBrowser>

#include "app/project/plan_store.h"
#include "core/formats/text/qt_text.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/theme.h"

namespace cairn {
namespace {

/// What a submenu of File lists when it is opened, without what is greyed out.
QStringList entriesUnderFile(MainWindow& window, const QString& title) {
  QStringList entries;
  for (QMenu* menu : window.menu("&File").findChildren<QMenu*>()) {
    if (menu->title() != title) continue;
    menu->popup({});
    for (const QAction* action : menu->actions()) {
      if (action->isEnabled() && !action->isSeparator()) entries << action->text();
    }
    menu->close();
  }
  return entries;
}

}  // namespace

class ShellTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aMovedProjectCarriesOnAndItsOldPlaceIsForgotten() {
    const test::Scratch scratch;
    orThrow(makeFolder(scratch.path("lab")));
    orThrow(saveLog(test::simulatedRun(1), scratch.path("lab/run.csv")));
    {
      test::Window window;
      window.click("demo");
      test::whenAskedForFile(scratch.path("lab/run.csv"));
      window.click("Open…");
      QTRY_COMPARE_WITH_TIMEOUT(window.workspace().runs().all().size(), 1U, 60'000);
      window.press(Qt::CTRL | Qt::Key_2);
      window.click("Draw a plan");
      window.press(Qt::Key_X);
      test::whenAskedForFile(scratch.path("lab/lab.cairn"));
      window.press(QKeySequence::Save);
      QCOMPARE(window.statusBar()->currentMessage(), "Saved " + toQt(scratch.path("lab/lab.cairn")));
      QVERIFY(entriesUnderFile(window, "Open &recent").contains(toQt(scratch.path("lab/lab.cairn"))));
      QVERIFY(window.close());
    }
    std::filesystem::rename(scratch.path("lab"), scratch.path("moved"));
    test::Window window;
    QVERIFY(!entriesUnderFile(window, "Open &recent").contains(toQt(scratch.path("lab/lab.cairn"))));
    test::whenAskedForFile(scratch.path("moved/lab.cairn"));
    window.press(QKeySequence::Open);
    window.press(Qt::CTRL | Qt::Key_2);
    window.press(Qt::Key_X);
    const PlanStore& store = window.workspace().plans();
    QVERIFY(store.loaded() != nullptr && store.work().marks.size() == 2);

    orThrow(saveLog(test::simulatedRun(2), scratch.path("outside.csv")));
    orThrow(window.open({scratch.path("outside.csv")}));
    window.press(QKeySequence::Save);
    CAIRN_CONTAINS(window.statusBar()->currentMessage(), "Outside its folder: outside.csv");
  }

  void theExportMenuOffersWhatHasContent() {
    test::Window window;
    window.click("demo");
    const QStringList entries = entriesUnderFile(window, "&Export");
    QCOMPARE(entries.first(), "Error figure…");
    QVERIFY(entries.contains("Ranges figure…") && entries.contains("Landmarks table…"));
    QVERIFY(!entries.contains("Methods table…"));
  }

  void aBannerFollowsTheTheme() {
    test::Window window;
    window.click("demo");
    const QPalette before = QApplication::palette();
    QApplication::setPalette(Theme{.dark = true}.palette());
    window.settle();
    const QColor ink = window.get<Banner>("banner").findChild<QLabel*>()->palette().color(QPalette::WindowText);
    QApplication::setPalette(before);
    QCOMPARE(ink, Theme{.dark = true}.ink());
  }

  void theManualOpensAndItsLinksLeadOn() {
    test::Window window;
    window.press(Qt::Key_F1);
    auto* browser = window.get("manual").findChild<QTextBrowser*>();
    QVERIFY(QTest::qWaitForWindowExposed(browser->window()));
    QTRY_VERIFY(browser->verticalScrollBar()->value() > 0);
    QVERIFY(browser->find("Floor plans and marks"));
    QTextCursor within = browser->textCursor();
    within.setPosition(within.position() - 3);
    QTest::mouseClick(browser->viewport(), Qt::LeftButton, {}, browser->cursorRect(within).center());
    QCOMPARE(browser->source().fileName(), "plans.md");
    CAIRN_CONTAINS(browser->toPlainText(), "Fit to the walls");
  }
};
const test::Registration<ShellTest> kShellTest;

}  // namespace cairn

#include "shell_test.moc"
