#include <QAbstractSpinBox>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QTabBar>

#include "app/project/plan/plan_session.h"
#include "app/project/plan/plan_state.h"
#include "app/project/plan_layers.h"
#include "app/project/stereo/head_session.h"
#include "app/workbench/devices/robot_panel.h"
#include "app/workbench/stereo/eye_view.h"
#include "app/workbench/stereo/map_browser.h"
#include "core/formats/picture.h"
#include "core/sim/office.h"
#include "core/stereo/tuning.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/table_view.h"

namespace cairn::stereo {

class StereoPageTest : public QObject {
  Q_OBJECT

  static sim::StereoHeadSpec smallSpec() { return sim::StereoHeadSpec().scaled(0.5); }
  static const Snapshot& shown(test::Window& window) { return *window.states().stereo().session.snapshot(); }

  static void open(test::Window& window, const std::vector<Path>& paths) {
    orThrow(window.open(paths));
    window.settle();
  }

  static void clickScene(Canvas& canvas, QPointF scene) {
    QTest::mouseClick(&canvas, Qt::LeftButton, {}, canvas.viewport().toView(scene).toPoint());
  }

  static void showTab(test::Window& window, int index) {
    QTabBar* bar = window.get<QTabWidget>("stereo-tabs").tabBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    window.settle();
  }

  static void answerBoard(const QString& corners, const QString& square, const Path& file = {}) {
    test::whenDialog([=](QDialog& dialog) {
      dialog.findChild<QLineEdit*>("corners")->setText(corners);
      auto* side = dialog.findChild<QLineEdit*>("square");
      test::typeInto(*side, "60");
      CAIRN_CONTAINS(dialog.findChild<QLabel*>("complaint")->text(), "without a unit");
      if (!file.empty()) test::whenAskedForFile(file);
      test::typeInto(*side, square);
    });
  }

  void chooseTheKoala(test::Window& window) const {
    open(window, {office_.path()});
    window.states().stereo().heads.simulate(smallSpec(), 0);
    QTest::keyClick(&window.get<QComboBox>("cameras"), Qt::Key_End);
    window.settle();
  }

  test::Scratch office_;

 private Q_SLOTS:
  void initTestCase() { orThrow(writeOfficePair(office_.path(), smallSpec())); }

  void theDemoShowsSimulatedLandmarksAndExportsEveryView() {
    test::Window window;
    window.click("demo");
    QVERIFY(shown(window).simulated);
    QCOMPARE(window.get<TableView>("stereo-landmarks").table().row_count, 20U);
    CAIRN_CONTAINS(window.get<QLabel>("rig").text(), "Baseline 0.2 m");
    const test::Scratch out;
    for (const char* view : {"left-eye", "from-above", "feature-maps"})
      orThrow(exportByName(window, view, out.path("view.png"), QSize(400, 300)));
    orThrow(exportByName(window, "feature-maps", out.path("weights.csv"), {}));
    CAIRN_CONTAINS(QString::fromStdString(out.read("weights.csv")), "brightness horizontal edge +,0.25");
  }

  void aClickExplainsAPlace() {
    test::Window window;
    open(window, {office_.path("right.png"), office_.path("left.png")});
    const ShownLandmark third = shown(window).landmarks.at(2);
    clickScene(window.get<Canvas>("right-eye"), toScene(third.pixels[kRight]));
    CAIRN_CONTAINS(window.get<QLabel>("why").text(), "Landmark 3 is");
    CAIRN_CONTAINS(window.get<QLabel>("why").text(), "its strongest features are");
    QVERIFY(window.get<TableView>("stereo-landmarks").selectionModel()->isRowSelected(2));
    clickScene(window.get<Canvas>("left-eye"), {3, 150});
    QVERIFY(!window.get<QLabel>("why").text().contains("is a landmark"));
    CAIRN_CONTAINS(window.get<QLabel>("why").text(), "The place at");
  }

  void aSliderRetunesAndUndoReturns() {
    test::Window window;
    open(window, {office_.path()});
    QTest::keyClick(window.get("count").findChild<QSlider*>(), Qt::Key_Home);
    window.settle();
    QCOMPARE(shown(window).landmarks.size(), 1U);
    window.press(QKeySequence::Undo);
    QCOMPARE(shown(window).landmarks.size(), 20U);
  }

  void swappedEyesAreNamedAndMended() {
    const test::Scratch scratch;
    std::filesystem::copy(office_.path("right.png"), scratch.path("a.png"));
    std::filesystem::copy(office_.path("left.png"), scratch.path("b.png"));
    test::Window window;
    open(window, {scratch.path("a.png"), scratch.path("b.png")});
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "swapped");
    QVERIFY(shown(window).landmarks.empty() && !shown(window).pictures[kLeft].isNull());
    window.click("Swap the eyes");
    QVERIFY(window.get<Banner>("banner").text().isEmpty() && !shown(window).landmarks.at(0).position);

    test::whenAskedForFile(office_.path("rig.json"));
    window.click("open-calibration");
    orThrow(window.workspace().storage().saveAs(scratch.path("work.cairn")));
    test::Window again;
    open(again, {scratch.path("work.cairn")});
    QCOMPARE(shown(again).landmarks.at(0).position->distance_m, shown(window).landmarks.at(0).position->distance_m);
  }

  void placedCamerasPutTheirLandmarksOnThePlan() {
    test::Window window;
    open(window, {office_.path()});
    const auto& layers = window.workspace().layers().all();
    QVERIFY(layers.empty());
    QTest::keyClick(window.get("placed").findChild<QAbstractButton*>(), Qt::Key_Space);
    test::typeInto(*window.get("stand-heading").findChild<QAbstractSpinBox*>(), "90");
    window.settle();
    QCOMPARE(layers.at("Stereo").spots.size(), 21U);
    CAIRN_NEAR(layers.at("Stereo").spots[1].place.y_m, shown(window).landmarks[0].position->depth_m, 1e-6);
  }

  void theFieldsStepAndRun() {
    test::Window window;
    open(window, {office_.path()});
    showTab(window, 2);
    for (int i = 0; i < 3; ++i) window.click("Step");
    QCOMPARE(window.get<QLabel>("iteration").text(), "Iteration 3; 0 found");
    QVERIFY(!window.get<PictureView>("left-field").picture().isNull());
    window.click("Run");
    QTRY_VERIFY_WITH_TIMEOUT(!shown(window).inhibited.empty(), 30'000);
    window.click("Show the result");
    QCOMPARE(shown(window).landmarks.size(), 20U);
  }

  void aMapIsEnlargedByAClick() {
    test::Window window;
    open(window, {office_.path()});
    showTab(window, 1);
    auto& browser = window.get<MapBrowser>("feature-maps");
    const double whole = browser.viewport().zoom();
    clickScene(browser, browser.tileOf(17).center());
    QVERIFY(browser.viewport().zoom() > 3 * whole &&
            browser.tileOf(17).contains(browser.viewport().toScene(browser.rect().center())));
    clickScene(browser, browser.tileOf(17).center());
    QCOMPARE(browser.viewport().zoom(), whole);
  }

  void aRigIsCalibratedFromItsPairs() {
    const test::Scratch scratch;
    sim::StereoHead head(sim::office(), sim::kOfficeStand, smallSpec());
    for (int i = 0; i < 8; ++i) {
      if (i > 0)
        head.hold(sim::HeldBoard{
            {1.3, 0.2 * std::sin(2.4 * i), 0.3 * std::cos(1.7 * i)}, 0.6 * std::cos(2.9 * i), 7, 4, 0.06});
      const sim::EyePictures pictures = head.takePictures();
      for (const Eye eye : kEyes)
        orThrow(savePicture(pictures[eye], scratch.path(fmt::format("{}{}.bmp", eye == kLeft ? "left" : "right", i))));
    }
    test::Window window;
    open(window, {scratch.path()});
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "not rectified");
    answerBoard("7x4", "60mm", scratch.path("made.json"));
    window.click("Calibrate from these pairs…");
    CAIRN_NEAR(orThrow(loadRig(scratch.path("made.json"))).baseline, 0.2, 0.003);
    QVERIFY(shown(window).landmarks.at(0).position);
    window.states().stereo().session.cursor().step(1);
    window.settle();
    QCOMPARE(shown(window).table.row(0).back().text(), "1");
    CAIRN_CONTAINS(window.get<Banner>("banner").text(), "Calibrated from 7 of 8 pairs");
    QCOMPARE(window.get<TableView>("stereo-landmarks").table().columns.at(1), "distance_m");

    open(window, {scratch.path("left0.bmp"), scratch.path("right0.bmp")});
    QVERIFY(shown(window).landmarks.empty());
    window.click("Use made.json");
    QVERIFY(shown(window).landmarks.at(0).position);
    std::filesystem::copy(scratch.path("made.json"), scratch.path("rig.json"));
    QCOMPARE(pairsItem(scratch.path(), {}).file("calibration").filename(), "rig.json");
  }

  void aGuidedCaptureCalibratesTheHeadForAScan() {
    test::Window window;
    chooseTheKoala(window);
    answerBoard("7x4", "100mm");
    window.click("Calibrate…");
    CAIRN_CONTAINS(window.get<QLabel>("guidance").text(), "Stand the board about");
    for (int place = 0; place < 10; ++place) {
      window.click("Capture");
      if (window.get<QLabel>("guidance").text().startsWith("Not captured")) window.click("Skip");
    }
    window.click("Finish");
    QVERIFY(isPresent(window.project().itemsOf(kHeadKind).at(0).file("net")));

    test::typeInto(*window.get("scan-pan").findChild<QAbstractSpinBox*>(), "40");
    test::Window::clickButton(window, "Scan");
    test::Window::clickButton(window, "stop-heads");
    window.settle();
    QVERIFY(shown(window).landmarks.empty());
    window.click("Scan");
    QVERIFY(shown(window).simulated && shown(window).landmarks.size() >= 4);
    QVERIFY(std::ranges::count(shown(window).table.columns, "net_distance_m") == 1);
    for (const bool is_shown : {true, false}) {
      window.get("placed").findChild<QAbstractButton*>()->click();
      window.settle();
      QCOMPARE(window.workspace().layers().all().contains("Stereo scans"), is_shown);
    }

    const test::Scratch scratch;
    orThrow(window.workspace().storage().saveAs(scratch.path("work.cairn")));
    test::Window again;
    open(again, {scratch.path("work.cairn")});
    const Item scan = again.project().itemsOf(kScanKind).at(0);
    again.workspace().choose(scan.id);
    again.settle();
    QVERIFY(shown(again).simulated && !again.get("left-eye").isVisible());
    QCOMPARE(toCsv(shown(again).table), toCsv(shown(window).table));

    orThrow(writeFile(scan.file(), "azimuth_deg,elevation_deg,distance_m,sigma_m\n1,2,far,0.1\n"));
    test::Window damaged;
    open(damaged, {scratch.path("work.cairn")});
    damaged.workspace().choose(scan.id);
    damaged.settle();
    CAIRN_CONTAINS(damaged.get<Banner>("banner").text(), "scan.csv");
  }

  void aConnectedTwinsScanLiesOnItsWallsOnThePlan() {
    const test::Scratch scratch;
    test::Window window;
    Workspace& workspace = window.workspace();
    orThrow(savePicture(cv::Mat3b(400, 400, cv::Vec3b(255, 255, 255)), scratch.path("plan.png")));
    const PlanId plan(workspace.addAndChoose(Item::ofFile(kPlanKind, scratch.path("plan.png"))));
    open(window, {office_.path()});
    window.press(Qt::CTRL | Qt::Key_R);
    auto& panel = *window.findChild<devices::RobotPanel*>();
    panel.connectTwin({devices::RobotKind::kKoala});
    QTRY_VERIFY_WITH_TIMEOUT(window.states().stereo().heads.hasHead(), 30'000);
    workspace.document().edit("Place the robot", [&](Project& project) {
      project.plans[plan].m_per_px = 0.05;
      project.plans[plan].runs[workspace.runs().current()->id].start = plan::Start{{0, {150, 200}}, 1};
    });
    const auto& layers = workspace.layers().all();
    QTRY_VERIFY_WITH_TIMEOUT(layers.contains("Stereo") && layers.at("Stereo").spots[0].heading_rad > 0.5, 30'000);
    const Pose placed = window.states().plan().session.robotPose().value();
    QVERIFY(length(placed.position) > 1 && length(layers.at("Stereo").spots[0].place - placed.position) < 1e-3);

    workspace.document().tune(tuning(), {{"scan-pan", 40.0}, {"scan-tilt", 10.0}, {"count", 4}});
    QVERIFY(QTest::qWaitFor([&] { return panel.robot()->arm().has_value(); }, 30'000));
    test::Window::clickButton(window, "Scan");
    QTRY_VERIFY_WITH_TIMEOUT(layers.contains("Stereo scans"), 120'000);
    const auto spots = layers.at("Stereo scans").spots;
    QVERIFY(spots.size() > 2 && length(spots[0].place - placed.position) < 1e-3);
    const devices::Chassis& chassis = panel.robot()->twin()->chassis();
    for (const PlanLayer::Spot& spot : std::span(spots).subspan(1)) {
      const Point truly = chassis.state().truth.toOuter(placed.toInner(spot.place));
      CAIRN_NEAR(chassis.world().clearanceM(truly), 0, 0.05 + 3 * spot.sigma_m);
    }
  }

  void livePairsGiveDistancesOnlyWhileTheHeadsAreAtZero() {
    test::Window window;
    const auto feed = std::make_shared<FrameFeed>();
    LiveFrame frame{orThrow(loadPicture(office_.path("left.png"))), orThrow(loadPicture(office_.path("right.png")))};
    frame.simulated = true;
    feed->publish(frame);
    const ItemId id = window.workspace().runs().addLive("twin", feed);
    QTRY_COMPARE(shown(window).landmarks.size(), 20U);
    const ShownLandmark first = shown(window).landmarks[0];
    QVERIFY(first.position);

    frame.gaze = Gaze{radians(-1), radians(1), 0};
    feed->publish(frame);
    QTRY_VERIFY(!shown(window).landmarks.at(0).position);
    window.workspace().runs().removeLive(id);
    window.settle();
    QVERIFY(shown(window).landmarks.empty());
  }
};

const test::Registration<StereoPageTest> kStereoPageTest;

}  // namespace cairn::stereo

#include "stereo_page_test.moc"
