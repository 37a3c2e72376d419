#include <QRegularExpression>

#include "app/project/project_file.h"
#include "app/project/runs.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/route/drive_files.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/formats/text/qt_text.h"
#include "core/omni/model.h"
#include "core/plan/score.h"
#include "core/range/tuning.h"
#include "core/route/route_file.h"
#include "core/stereo/head/distance_net.h"
#include "core/stereo/head/head_model.h"
#include "core/stereo/tuning.h"
#include "tests/support/testing.h"

// The folder v1 holds simulated data in every kind of file that release 0.1.0 stores. Never rewrite it.
namespace cairn {
namespace {

std::string stored(const char* name) { return Path(CAIRN_STORED) / name; }

std::vector<const Tuning*> storedTunings() {
  return {&range::tuning(), &plan::tuning(), &omni::tuning(), &stereo::tuning(), &route::tuning()};
}

}  // namespace

class StoredTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aProjectOpensWholeAndSavesTheSame() {
    const Project project = orThrow(loadProject(stored("everything.cairn"), storedTunings()));
    QCOMPARE(project.items.size(), 12U);
    for (const Item& item : project.items) {
      for (const auto& [role, file] : item.files) QVERIFY2(isPresent(file), file.c_str());
      if (item.kind == kRunKind) QCOMPARE(orThrow(loadRun(item)).log.size(), item.shown ? 41U : 47U);
    }
    const PlanWork& work = project.plans.begin()->second;
    QCOMPARE(work.m_per_px.value(), 0.051);
    QCOMPARE(work.marks.size(), 3U);
    QVERIFY(work.marks[0].name == "Door \"A\", é" && work.marks[0].note == "oak" && work.marks[0].at.x == 50.5);
    QCOMPARE(QString(work.marks[2].kindName()), "rejected");
    const plan::Anchors& anchors = work.runs.begin()->second;
    QVERIFY(anchors.start.value().heading_rad == 0.1 && anchors.pins.size() == 2 && anchors.pins[1].record == 40);
    QCOMPARE(project.range_models.begin()->second.model->weights.size(), 20U);
    QVERIFY(project.valuesOf(range::tuning()).at("spacing") == Value(0.05));
    QVERIFY(project.valuesOf(stereo::tuning()).at("count") == Value(7));
    const test::Scratch scratch;
    orThrow(saveProject(project, scratch.path("again.cairn")));
    QVERIFY(orThrow(loadProject(scratch.path("again.cairn"), storedTunings())) == project);
  }

  // If this fails after a parameter was removed, name that in isRetired().
  void settingsOfEachMethodOpen() {
    const Values marked = {{"spacing", 0.05}, {"along", 0.4}, {"width", 48}, {"count", 7}, {"caution", 2.0}};
    for (const Tuning* tuning : storedTunings()) {
      const Values values = orThrow(tuning->load(stored((tuning->name + "-settings.json").c_str())));
      QVERIFY2(std::ranges::any_of(marked, [&](const auto& entry) { return std::ranges::count(values, entry) > 0; }),
               tuning->name.c_str());
    }
  }

  void aRangeModelOpensAlsoIfItLacksAParameter() {
    const range::Model model = orThrow(range::loadModel(stored("range-model.json")));
    QVERIFY(model.weights.size() == 20 && model.settings.spacing_m == 0.02);
    // The presets differ in this one, and the model is the paper's.
    const QString older =
        toQt(orThrow(readFile(stored("range-model.json"), 1 << 20))).remove(QRegularExpression("\"pooling\".*\n"));
    const test::Scratch scratch;
    QVERIFY(orThrow(range::loadModel(scratch.write("older.json", older.toStdString()))).settings == model.settings);
    const auto picked =
        test::runProgram("cairn-cli", {"range", "select", stored("recording"), "--model", stored("range-model.json")});
    CAIRN_CONTAINS(toQt(picked.out), "\n15,0.36,");
  }

  void panoramaModelsStillLocate() {
    for (const char* name : {"robust.model", "paper.model"}) {
      const omni::Model model = orThrow(omni::Model::load(stored(name)));
      QCOMPARE(model.views().size(), 5U);
      const auto picture = omni::ImageReader().read({stored("drive/panorama-0020.jpg")});
      CAIRN_NEAR(orThrow(model.locate(orThrow(picture))).pose.position.x_m, 0.707, 0.02);
    }
  }

  void camerasOpen() {
    const omni::Mirror mirror = orThrow(omni::loadMirror(stored("mirror.json")));
    QVERIFY(mirror.centre_x_px == 128 && mirror.outer_px == 70 && mirror.struts == "180:12" &&
            mirror.forward_deg == 10);
    const auto calibration = orThrow(stereo::loadCalibration(stored("drive/calibration.json")));
    QVERIFY(calibration.baselineM() == 0.2 && calibration.focal_px == 200);
    QVERIFY(orThrow(stereo::loadHeadModel(stored("head/head.json"))).baseline_m > 0.05);
    QCOMPARE(test::failureOf(stereo::DistanceNet::load(stored("head/net.json"))), "");
  }

  void routesOfEachSensorOpen() {
    struct Held {
      const char* name;
      size_t nodes, scans, panoramas, stereo_landmarks;
    };
    for (const Held& held : {Held{"sonar.route", 12, 12, 0, 0},
                             {"no-headings.route", 12, 12, 0, 0},
                             {"laser.route", 14, 14, 0, 0},
                             {"panorama.route", 5, 0, 3, 0},
                             {"stereo.route", 3, 0, 0, 59},
                             {"fused.route", 15, 15, 3, 59}}) {
      const route::Route route = orThrow(route::loadRoute(stored(held.name)));
      QVERIFY2(route.nodes.size() == held.nodes && route.scanCount() == held.scans &&
                   route.skylineCount() == held.panoramas && route.beaconCount() == held.stereo_landmarks,
               held.name);
      QCOMPARE(orThrow(route.markNamed("Door")).route_m, 0.5);
    }
  }

  void recordingsLayoutsAndMappingsOpen() {
    const RangeLog log = orThrow(loadLog(stored("recording"), {.mapping = stored("mapping.json")})).log;
    QVERIFY(log.size() == 47 && log.rig().simulated && log.timesS().size() == 47);
    CAIRN_NEAR(log.lengthM(), 1.184, 0.001);
    QCOMPARE(orThrow(loadLayout(stored("recording/ranges.rig.json"))).sensors.size(), 16U);
    const auto with_pictures = orThrow(route::loadDrive({.log = stored("drive")}));
    QCOMPARE(with_pictures.drive.views.size(), 5U);
  }
};

const test::Registration<StoredTest> kStoredTest;

}  // namespace cairn

#include "stored_test.moc"
