#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

#include "app/experiments/omni/simulated_sets.h"
#include "app/project/omni/glimpser.h"
#include "app/project/plan_layers.h"
#include "app/workbench/omni/places_view.h"
#include "core/formats/picture.h"
#include "tests/support/window_testing.h"
#include "widgets/banner.h"
#include "widgets/picture_view.h"
#include "widgets/plot.h"
#include "widgets/table_view.h"

namespace cairn::omni {

class PanoramaPageTest : public QObject {
  Q_OBJECT

  struct Opened : test::Window {
    explicit Opened(const std::vector<Path>& paths) {
      orThrow(open(paths));
      settle();
    }

    PanoramaSession& session() { return states().panorama().session; }
    size_t taughtCount() { return session().study()->own.model->views().size(); }
    QString verdict() { return get<QLabel>("answer").text(); }
    QString banner() { return get<Banner>("banner").text(); }
    void clickPlace(Point place, Qt::KeyboardModifiers modifiers = {}) {
      auto& places = get<PlacesView>("places");
      QTest::mouseClick(&places, Qt::LeftButton, modifiers, places.toView(place, places.viewport()).toPoint());
      settle();
    }
  };

  [[nodiscard]] Path poses() const { return scratch_.path("poses.csv"); }

  const test::Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() { static_cast<void>(Shoot::corridor(1, {200, 150}).takeInto(scratch_.path())); }

  void demoShowsEveryViewAndADroppedSector() {
    test::Window window;
    window.click("demo");
    CAIRN_CONTAINS(window.get<QLabel>("answer").text(), "located");
    CAIRN_CONTAINS(QString::fromStdString(toCsv(window.get<Canvas>("panorama").table())), ",1\n");
    for (const char* name : {"estimates", "other-estimates"}) {
      const PlotContent& plot = window.get<Plot>(name).content();
      QVERIFY(plot.simulated);
      QCOMPARE(plot.curves[2].series.size(), size_t{9});
      QCOMPARE(plot.curves[1].series.size() + plot.curves[3].series.size(), size_t{43});
    }
    const Table scores = window.get<TableView>("scores").table();
    QCOMPARE(scores.row(1)[0].text(), "robust, located");
    QVERIFY(std::stod(scores.row(1)[2].text()) < 0.25 * std::stod(scores.row(0)[2].text()));
    for (const char* name : {"mirror", "panorama", "weights", "estimates", "overlap", "places"}) {
      QCOMPARE(test::failureOf(exportByName(window, name, scratch_.path("view.svg"), {})), "");
    }
    QVERIFY(window.workspace().layers().all().at("Panorama").spots.at(0).sigma_m > 0);
  }

  void taughtImagesAreChosenByCountAndByHand() {
    Opened window({poses()});
    QCOMPARE(window.taughtCount(), size_t{9});
    test::typeInto(window.get<QSpinBox>("every"), "4");
    window.settle();
    QCOMPARE(window.taughtCount(), size_t{13});
    window.clickPlace({3.2, 1}, Qt::ControlModifier);
    QCOMPARE(window.taughtCount(), size_t{14});
    QVERIFY(window.get<QCheckBox>("taught").isChecked());
    window.clickPlace({3.4, 1});
    QTest::keyClick(&window.get<QCheckBox>("taught"), Qt::Key_Space);
    window.settle();
    QVERIFY(!window.session().study()->set.taught[4]);
    window.press(QKeySequence::Undo);
    QCOMPARE(window.taughtCount(), size_t{14});

    orThrow(window.workspace().storage().saveAs(scratch_.path("kept.cairn")));
    QCOMPARE(Opened({scratch_.path("kept.cairn")}).taughtCount(), size_t{14});
  }

  void draggingARingRetrainsInOneUndoStep() {
    Opened window({poses()});
    auto& mirror = window.get<PictureView>("mirror");
    const int steps = window.workspace().document().history().count();
    test::dragMouse(mirror, mirror.viewport().toView({172, 75}), mirror.viewport().toView({160, 75}));
    window.settle();
    CAIRN_NEAR(window.session().study()->own.model->unwrapper().camera().mirror->outer_px, 60, 1.5);
    QCOMPARE(window.workspace().document().history().count(), steps + 1);
    window.click("Mirror");
    window.click("Add a strut");
    QVERIFY(window.session().study()->unwrapper->hidden().at<uint8_t>(5, 0) != 0);
    window.click("Find again");
    CAIRN_NEAR(window.session().mirror()->outer_px, 72, 1.5);
  }

  void parametersRetrainAndTrainingCanBeCancelled() {
    Opened window({poses()});
    QTest::keyClick(&window.get<QComboBox>("preset"), Qt::Key_Down);
    window.settle();
    QCOMPARE(window.session().study()->own.name + ' ' + window.session().study()->other.name, "paper robust");
    QCOMPARE(window.get<Canvas>("panorama").table().row_count, size_t{3});
    test::typeInto(*window.get("sectors").findChild<QAbstractSpinBox*>(), "4");
    window.settle();
    QCOMPARE(window.get<Canvas>("panorama").table().row_count, size_t{4});

    window.workspace().document().tune(tuning(), {{"solver", std::string("rule")}, {"epochs", 100000}});
    window.workspace().jobs().cancelLongestRunning();
    window.settle();
    CAIRN_CONTAINS(window.banner(), "cancelled");
    QVERIFY(window.get<Plot>("estimates").content().curves.empty());
    window.press(QKeySequence::Undo);
    QCOMPARE(window.taughtCount(), size_t{9});
  }

  void savedModelLocatesLoosePictures() {
    {
      Opened window({poses()});
      test::whenAskedForFile(scratch_.path("saved.model"));
      window.click("save-model");
    }
    Opened window({scratch_.path("019.jpg"), scratch_.path("020.jpg")});
    CAIRN_CONTAINS(window.banner(), "no poses");
    QVERIFY(!window.get<PictureView>("panorama").picture().isNull());
    orThrow(window.open({scratch_.path("saved.model")}));
    window.settle();
    CAIRN_NEAR(window.states().panorama().glimpser.glimpse().estimate->pose.position.x_m, 4.8, 0.06);
  }

  void theSetThatWasTaughtLocatesLoosePicturesOfItsSize() {
    Opened window({poses()});
    test::typeInto(window.get<QSpinBox>("every"), "1");
    window.settle();
    CAIRN_CONTAINS(window.banner(), "every image is taught");
    test::typeInto(window.get<QSpinBox>("every"), "4");
    orThrow(window.open({scratch_.path("019.jpg")}));
    window.settle();
    CAIRN_CONTAINS(window.verdict(), "taught from poses.csv");
    QCOMPARE(window.taughtCount(), size_t{13});
    CAIRN_NEAR(window.states().panorama().glimpser.glimpse().estimate->pose.position.x_m, 4.8, 0.06);

    const test::Scratch elsewhere;
    orThrow(savePicture(cv::Mat3b(40, 160, cv::Vec3b(9, 9, 9)), elsewhere.path("other.png")));
    orThrow(window.open({elsewhere.path("other.png")}));
    window.settle();
    CAIRN_CONTAINS(window.banner(), "another size");
    QVERIFY(!window.states().panorama().glimpser.glimpse().estimate);
    QVERIFY(!window.get<PictureView>("panorama").picture().isNull());
  }

  void badInputIsNamedAndTheRestStillShows() {
    Opened window({scratch_.write("gaps.csv", "file,x_m,y_m\n001.jpg,0,0\n<b>lost.jpg,0.3,0\n006.jpg,0.5,0\n")});
    CAIRN_CONTAINS(window.banner(), "<b>lost.jpg");
    QCOMPARE(window.taughtCount(), size_t{2});
    orThrow(window.open({scratch_.write("still.csv", "file,x_m,y_m\n001.jpg,0,0\n002.jpg,0,0\n")}));
    window.settle();
    CAIRN_CONTAINS(window.banner(), "still.csv: too few distinct positions");
    QVERIFY(!window.get<PictureView>("mirror").picture().isNull());
  }

  void liveFramesAreLocated() {
    Opened window({poses()});
    const auto feed = std::make_shared<FrameFeed>();
    window.workspace().runs().addLive("Robot", feed);
    window.settle();
    QTest::keyClick(&window.get<QCheckBox>("live"), Qt::Key_Space);
    feed->publish({orThrow(loadPicture(scratch_.path("034.jpg")))});
    QTRY_VERIFY(window.verdict().startsWith("Live"));
    CAIRN_NEAR(window.states().panorama().glimpser.glimpse().estimate->pose.position.x_m, 6.3, 0.06);
    feed->publish({cv::Mat::zeros(40, 160, CV_8UC3)});
    QTRY_VERIFY(window.verdict().contains("not the one that was taught"));
  }
};

const test::Registration<PanoramaPageTest> kPanoramaPageTest;

}  // namespace cairn::omni

#include "panorama_page_test.moc"
