#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

#include "app/project/plan/plan_state.h"
#include "app/project/range/project_method.h"
#include "app/project/range/range_state.h"
#include "app/project/route/route_state.h"
#include "app/project/stereo/head_session.h"
#include "core/formats/picture.h"
#include "core/range/tuning.h"
#include "core/route/route_file.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/canvas.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn {
namespace {

struct WindowOnPage : test::Window {
  explicit WindowOnPage(const QString& title, const std::vector<Path>& files = {}) {
    pages().showPage(title);
    orThrow(files.empty() ? startDemo() : open(files));
    settle();
  }
};

Path storedFile(const char* name) { return Path(CAIRN_STORED) / name; }

}  // namespace

class AcrossPagesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyPageOpensTheFirstReleasesProject() {
    WindowOnPage window("Range", {storedFile("everything.cairn")});
    for (int page = 0; page < window.pages().count(); ++page) {
      window.pages().setCurrentIndex(page);
      window.settle();
      QVERIFY(!window.pages().currentPage()->isEmpty());
      for (const QFrame* frame : window.pages().currentPage()->findChildren<QFrame*>("banner"))
        QVERIFY2(!static_cast<const Banner*>(frame)->showsProblem(),
                 qPrintable(static_cast<const Banner*>(frame)->text()));
    }
    const auto routes = window.project().itemsOf(route::kRouteKind);
    QVERIFY(routes[0].made_from.number() == 1 && routes[1].made_from.number() == 0);
    QVERIFY(!window.workspace().document().isModified());
  }

  void twoPagesShareOneCursor() {
    WindowOnPage window("Floor plan");
    window.press(Qt::ALT | Qt::Key_1);
    QVERIFY(window.get("plan").isVisible() && window.get("error").isVisible());
    QCOMPARE(window.width(), 1366);
    const Pose before = window.states().plan().session.robotPose().value();
    QTest::mouseClick(&window.get("error"), Qt::LeftButton, {}, window.get("error").rect().center() + QPoint(0, 20));
    QVERIFY(length(window.states().plan().session.robotPose()->position - before.position) > 3);
    window.press(Qt::CTRL | Qt::Key_1);
    QVERIFY(window.pages().currentIndex() == 0 && window.get("plan").isVisible());
    window.get("plan").setFocus();
    QCOMPARE(window.pages().currentIndex(), 1);
    window.press(Qt::CTRL | Qt::Key_0);
    QVERIFY(window.get("plan").isVisible() && !window.get("error").isVisible() && window.get("Parameters").isVisible());
  }

  void aNameTypedAfterAClickIsNoShortcut() {
    WindowOnPage window("Floor plan");
    window.press(Qt::Key_M);
    QTest::mouseClick(&window.get("plan"), Qt::LeftButton);
    window.settle();
    // Through the window, as a keyboard's keys come.
    for (const char letter : std::string("print room fax")) QTest::keyClick(window.windowHandle(), letter);
    QTest::keyClick(window.windowHandle(), Qt::Key_Return);
    const auto& marks = window.workspace().plans().work().marks;
    QCOMPARE(marks.size(), 1U);
    QCOMPARE(QString::fromStdString(marks[0].name), "print room fax");
  }

  void twoQuickEditsOfARouteBothCount() {
    WindowOnPage window("Route", {storedFile("sonar.route")});
    route::RouteActions& actions = window.states().route().actions;
    actions.addMark({"Desk", 0.2});
    actions.addMark({"Lift", 0.9});
    actions.removeMark("Door");
    window.settle();
    const auto marks = orThrow(route::loadRoute(window.workspace().chosen(route::kRouteKind)->file())).marks;
    QVERIFY(marks.size() == 2 && marks[0].name == "Desk" && marks[1].name == "Lift");
  }

  void aSweepGoesWithItsModel() {
    WindowOnPage window("Range", {storedFile("recording"), storedFile("range-model.json")});
    range::RangeTuner& tuner = window.states().range().tuner;
    tuner.startSweep(*range::Settings::schema().find("sigmas"));
    window.settle();
    QVERIFY(tuner.sweep() != nullptr);
    range::Model other = *window.project().range_models.begin()->second.model;
    other.weights[0] += 1;
    window.workspace().document().edit("model", [&](Project& project) { range::adoptModel(project, other, "other"); });
    QVERIFY(tuner.sweep() == nullptr);
  }

  void aRouteGetsPicturesFromBeforeItsPageWasOpened() {
    test::Window window;
    const auto feed = std::make_shared<FrameFeed>();
    const RunId id = window.workspace().runs().addLive("robot", feed);
    RangeLog log(test::leftSonar());
    const cv::Mat panorama = orThrow(loadPicture(storedFile("drive/panorama-0000.jpg")));
    const auto has_pictures = [&] {
      const auto record = static_cast<double>(log.size());
      log.append(std::array{1.0F}, Pose{{0.1 * record, 0}}, record);
      window.workspace().runs().publish(id, log);
      feed->publish({.picture = panorama, .time_s = record, .odometry = log.pose(log.size() - 1)});
      return window.states().route().session.source()->driveOf(log, {}).drive.views.size() > 1;
    };
    QVERIFY(QTest::qWaitFor(has_pictures, 30'000));
  }

  void aRecordingOpensWithItsTrainingSet() {
    const test::Scratch scratch;
    for (const char* folder : {"drive", "recording"})
      std::filesystem::copy(
          storedFile(folder), scratch.path(),
          std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
    QVERIFY(WindowOnPage("Range", {scratch.path()}).project().itemsOf("image-set").empty());
    scratch.write("images.csv", scratch.read("poses.csv"));
    WindowOnPage window("Range", {scratch.path()});
    QVERIFY(window.project().items.size() == 2 && window.get("places").isVisible());
  }

  void aFolderOfFoldersOpensWhatIsInIt() {
    const test::Scratch scratch;
    for (const char* name : {"monday", "tuesday"}) std::filesystem::copy(storedFile("recording"), scratch.path(name));
    WindowOnPage window("Range", {scratch.path()});
    QCOMPARE(window.workspace().runs().inUse().size(), 2U);
    CAIRN_CONTAINS(test::failureOf(window.open({storedFile("head")})), "open the files in it");
  }

  void scoresMoveWithTheSlider_data() {
    QTest::addColumn<QString>("page");
    QTest::addColumn<QString>("plot");
    QTest::addColumn<QString>("value");
    QTest::newRow("panorama") << "Panorama"
                              << "omni-tuning"
                              << "11";
    QTest::newRow("stereo") << "Stereo"
                            << "stereo-tuning"
                            << "0";
  }
  void scoresMoveWithTheSlider() {
    QFETCH(QString, page);
    QFETCH(QString, plot);
    QFETCH(QString, value);
    WindowOnPage window(page);
    test::typeInto(*window.get("score-slider").findChild<QAbstractSpinBox*>(), value);
    window.settle();
    CAIRN_CONTAINS(window.get<QLabel>("score").text(), "(was ");
    QVERIFY(!window.get<Plot>(plot).content().curves.empty());
    const Series scores = window.get<Plot>(plot).content().curves.back().series;
    QVERIFY(scores.size() == 2 && scores.at(page == "Stereo" ? 0 : 1).x() == value.toDouble() &&
            scores.at(0).y() != scores.at(1).y());
  }

  void aStoredScanFollowsLaterPins() {
    WindowOnPage window("Floor plan");
    const RunId run = window.workspace().runs().current()->id;
    Item scan = Item::ofFile(stereo::kScanKind, storedFile("scan.csv"), {{"placed", true}, {"record", 50}});
    scan.made_from = run;
    window.workspace().document().add(scan);
    window.workspace().plans().edit("pin", [&](PlanWork& work) {
      work.runs[run] = {.start = plan::Start{{50, {70, 40}}, 1}};
    });
    window.settle();
    const Point shown = window.workspace().layers().all().at("Stereo scans").spots.at(0).place;
    QVERIFY(length(shown - window.workspace().plans().frame()->toWorld({70, 40})) < 1e-6);
  }

  void aFiguresSizeIsChosenWithItsName() {
    const test::Scratch scratch;
    WindowOnPage window("Floor plan");
    test::whenDialog([&](QDialog& dialog) {
      dialog.findChild<QSpinBox*>("figure-width")->setValue(320);
      dialog.findChild<QSpinBox*>("figure-height")->setValue(200);
      dialog.findChild<QLineEdit*>("fileNameEdit")->setText(scratch.path("small.png").c_str());
      dialog.accept();
    });
    askAndExport(window.get("plan"));
    QCOMPARE(orThrow(loadImage(scratch.path("small.png"))).size(), QSize(320, 200) * 4);
  }

  void theWindowShowsNoOptionsAndNoPaddedCounts() {
    Banner banner;
    banner.say("Give the metres (--step) or say what each holds (--columns time_s,range*8). See (this).");
    QCOMPARE(banner.text(), "Give the metres or say what each holds. See (this).");
    TableView view("summary");
    view.setTable(Table::of({"measure", "mean"}, {{"one_to_one", 0.85}, {"chance", 0.31}, {"landmarks", 681}}));
    QCOMPARE(view.model()->index(2, 1).data().toString(), "681");
  }
};

const test::Registration<AcrossPagesTest> kAcrossPagesTest;

}  // namespace cairn

#include "across_pages_test.moc"
