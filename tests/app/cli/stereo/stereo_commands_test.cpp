#include "app/experiments/stereo/experiment.h"
#include "core/formats/stereo/evaluation.h"
#include "tests/support/testing.h"

namespace cairn::stereo {

class StereoCommandsTest : public QObject {
  Q_OBJECT

  using Row = std::map<std::string, QString>;

  static std::vector<Row> rowsOf(const std::string& csv) {
    const QStringList lines = QString::fromStdString(csv).split('\n', Qt::SkipEmptyParts);
    std::vector<Row> rows;
    for (const QString& line : lines.mid(1)) {
      Row& row = rows.emplace_back();
      for (int i = 0; const QString& column : lines[0].split(','))
        row[column.toStdString()] = line.section(',', i, i), ++i;
    }
    return rows;
  }

  [[nodiscard]] test::Outcome detect(const std::string& left, const std::string& right,
                                     std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"stereo", "detect", office_.path(left), office_.path(right)});
    return test::runProgram("cairn-cli", options);
  }

  test::Scratch office_;

 private Q_SLOTS:
  void initTestCase() { orThrow(writeOfficePair(office_.path(), sim::StereoHeadSpec().scaled(0.5))); }

  void distancesNeedARig() {
    const std::vector<Row> bare = rowsOf(detect("left.png", "right.png", {"--count", "7"}).out);
    QCOMPARE(bare.size(), 7U);
    QVERIFY(bare[0].at("depth_m").isEmpty() && bare[0].at("elevation_deg").isEmpty());

    const test::Outcome calibrated = detect("left.png", "right.png", {"--calibration", office_.path("rig.json")});
    CAIRN_CONTAINS(QString::fromStdString(calibrated.err), "the baseline is 0.2 m");
    QCOMPARE(rowsOf(calibrated.out).size(), 20U);
    for (const Row& row : rowsOf(calibrated.out))
      CAIRN_NEAR(row.at("depth_m").toDouble() * row.at("disparity_px").toDouble(), 410 * 0.2, 0.02);
    QCOMPARE(detect("left.png", "right.png", {"--focal", "410", "--baseline", "20cm"}).out, calibrated.out);
    CAIRN_CONTAINS(QString::fromStdString(test::runProgram("cairn-cli", {"info", office_.path("rig.json")}).out),
                   "baseline_m,0.2\n");
  }

  void aFaultPrintsNoLandmarks() {
    for (const auto& [outcome, cause] :
         {std::pair{detect("right.png", "left.png"), "swapped"}, std::pair{detect("left.png", "gone.png"), "gone.png"},
          std::pair{detect("left.png", "right.png", {"--focal", "410", "--baseline", "0.2"}), "without a unit"}}) {
      QCOMPARE(outcome.exit_code, 1);
      QCOMPARE(outcome.out, "");
      CAIRN_CONTAINS(QString::fromStdString(outcome.err), cause);
    }
  }

  void aBadFrameDoesNotCostTheOthers() {
    for (const std::string eye : {"left", "right"}) {
      orThrow(makeFolder(office_.path(eye)));
      for (const char* frame : {"0.png", "2.png"})
        std::filesystem::copy(office_.path(eye + ".png"), office_.path(eye) / frame);
      office_.write(eye + "/1.png", "cut short");
    }
    const test::Outcome outcome = detect("left", "right", {"--count", "3"});
    QCOMPARE(outcome.exit_code, 1);
    CAIRN_CONTAINS(QString::fromStdString(outcome.err), "1 of 3 pairs were refused");
    const std::vector<Row> rows = rowsOf(outcome.out);
    QCOMPARE(rows.size(), 6U);
    QCOMPARE(rows[3].at("frame"), "2");
    QCOMPARE(rows[3].at("id"), rows[0].at("id"));
  }

  void evaluateScoresAgainstTheTruth() {
    const Row all = rowsOf(test::runProgram("cairn-cli", {"stereo", "evaluate", office_.path()}).out).at(1);
    QCOMPARE(all.at("with_truth"), "20");
    QVERIFY(all.at("within_5pc").toDouble() >= 0.9 && all.at("again_noisy").toDouble() >= 0.6);
  }

  void eitherSideOfADepthEdgeCounts() {
    cv::Mat1f truth(20, 20, 10.F);
    truth.colRange(10, 20) = 20;
    const auto error = [&](double x, double disparity_px) {
      return distanceError({{x, 5}, {.disparity_px = disparity_px}}, truth, 5);
    };
    CAIRN_NEAR(error(9, 20), 0, 1e-9);
    CAIRN_NEAR(error(9, 15), 0.25, 1e-9);
    CAIRN_NEAR(error(4, 20), 0.4, 1e-9);
    truth = std::nanf("");
    QVERIFY(std::isnan(error(4, 20)));
  }

  void theExperimentWritesItsTablesAndItsSamplesTrainANet() {
    const test::Scratch out;
    const ExperimentPlan plan{.head = sim::StereoHeadSpec().scaled(0.5),
                              .offices = 1,
                              .placements = 12,
                              .changes = {{"scan-pan", 45.0}, {"scan-tilt", 30.0}}};
    const std::vector<Row> summary = rowsOf(toCsv(orThrow(runExperiment(plan, out.path()))));
    QCOMPARE(summary.size(), 9U);
    QCOMPARE(summary[0].at("data") + " " + summary[0].at("condition"), "simulated robust");
    QVERIFY(summary[0].at("targets_a_scan").toDouble() >= 2 && summary[0].at("triangulated_median_pc").toDouble() < 5);
    QVERIFY(rowsOf(out.read("targets.csv")).size() > 10 && !rowsOf(out.read("error-by-range.csv")).empty());

    const test::Outcome trained =
        test::runProgram("cairn-cli", {"stereo", "train", out.path("samples.csv"), "--out", out.path("again.json")});
    QCOMPARE(trained.exit_code, 0);
    QVERIFY(rowsOf(trained.out).at(2).at("value").toDouble() < 2);
    QVERIFY(DistanceNet::load(out.path("again.json")));
  }
};

const test::Registration<StereoCommandsTest> kStereoCommandsTest;

}  // namespace cairn::stereo

#include "stereo_commands_test.moc"
