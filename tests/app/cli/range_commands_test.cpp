#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"
#include "core/range/analysis.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn {
namespace {

test::Outcome cli(const std::vector<std::string>& arguments) { return test::runProgram("cairn-cli", arguments); }

std::string savedRun(const test::Scratch& scratch, uint64_t seed) {
  const Path path = scratch.path(fmt::format("run {}.csv", seed));
  orThrow(saveLog(test::simulatedRun(seed), path));
  return path;
}

QString cellOf(const std::string& csv, int row, int column) {
  return toQt(csv).section('\n', row, row).section(',', column, column);
}

}  // namespace

class RangeCommandsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void selectPrintsWhatTheLibraryFinds() {
    const test::Scratch scratch;
    const auto selected = cli({"range", "select", savedRun(scratch, 1), "--threshold", "1.5"});
    QCOMPARE(selected.exit_code, 0);
    QCOMPARE(selected.out, toCsv(landmarkTable(orThrow(range::analyse(test::simulatedRun(1), {{.threshold = 1.5}})))));
  }

  void aModelRemembersItsSettings() {
    const test::Scratch scratch;
    const std::string run = savedRun(scratch, 1);
    const std::string model = scratch.path("model.json");
    QCOMPARE(cli({"range", "train", run, "--preset", "paper", "--predictor", "lagged", "--out", model}).exit_code, 0);
    QCOMPARE(cli({"range", "select", run, "--model", model}).out,
             cli({"range", "select", run, "--preset", "paper", "--predictor", "lagged"}).out);
    CAIRN_CONTAINS(toQt(cli({"range", "select", run, "--model", model, "--predictor", "modified"}).err),
                   "trained with predictor lagged");
  }

  void compareAndSweepAgree() {
    const test::Scratch scratch;
    const std::string a = savedRun(scratch, 1);
    const std::string b = savedRun(scratch, 2);
    const std::string compared = cli({"range", "compare", a, b, savedRun(scratch, 3), "--against", "paper"}).out;
    QCOMPARE(cellOf(compared, 0, 8), "p");
    QCOMPARE(cellOf(compared, 1, 1), "3");
    QCOMPARE(cellOf(cli({"range", "methods", a, b}).out, 9, 1), "maxima");
    const std::string swept = cli({"range", "sweep", a, b, "--values", "1,5"}).out;
    QCOMPARE(cellOf(swept, 1, 2), cellOf(cli({"range", "compare", a, b}).out, 1, 2));
    QVERIFY(cellOf(swept, 2, 1).toDouble() < cellOf(swept, 1, 1).toDouble());
  }

  void tuneWritesSettingsThatCompareAgreesWith() {
    const test::Scratch scratch;
    std::vector<std::string> words = {"range", "tune", "--threshold", "9", "--out", scratch.path("tuned.json")};
    for (uint64_t seed = 1; seed <= 3; ++seed) words.push_back(savedRun(scratch, seed));
    const auto tuned = cli(words);
    QCOMPARE(toQt(tuned.out).section('\n', 0, 0), "measure,before,after,chance");
    CAIRN_CONTAINS(toQt(tuned.err), "m driven twice");
    const std::string compared = cli({"range", "compare", words[6], words[7], words[8], "--settings", words[5]}).out;
    CAIRN_NEAR(cellOf(tuned.out, 1, 2).toDouble(), cellOf(compared, 3, 2).toDouble(), 0.15);
    QVERIFY(cellOf(tuned.out, 1, 2).toDouble() > cellOf(tuned.out, 1, 3).toDouble() + 0.3);
    QVERIFY(cellOf(compared, 7, 2).toDouble() > 0.2);
  }

  void aLogThatRepeatsNothingIsNeitherComparedNorTuned() {
    const test::Scratch scratch;
    const std::string run = savedRun(scratch, 1);
    CAIRN_CONTAINS(toQt(cli({"range", "compare", run}).err), "passes no stretch twice");
    QCOMPARE(cli({"range", "tune", run, "--out", scratch.path("tuned.json")}).exit_code, 1);
    QVERIFY(!isPresent(scratch.path("tuned.json")));
    QCOMPARE(cli({"range", "tune", run, "--marks", run, "--out", scratch.path("tuned.json")}).exit_code, 2);
  }

  void aCutKeepsTheFilesRecordNumbers() {
    const test::Scratch scratch;
    const RangeLog part = test::simulatedRun(1).cut(100, 300);
    const Table landmarks = landmarkTable(orThrow(range::analyse(part, {})));
    QCOMPARE(cli({"range", "select", savedRun(scratch, 1), "--records", "100:300"}).out, toCsv(landmarks));
    QVERIFY(std::stoi(landmarks.row(0)[0].text()) >= 100);
  }

  void exitCodesTellBadInputFromWrongUsage() {
    const test::Scratch scratch;
    const auto missing = cli({"range", "select", scratch.path("gone.csv")});
    QCOMPARE(missing.exit_code, 1);
    CAIRN_CONTAINS(toQt(missing.err), "gone.csv");
    QVERIFY(missing.out.empty());
    const std::string run = savedRun(scratch, 1);
    for (const std::vector<std::string>& wrong :
         std::vector<std::vector<std::string>>{{},
                                               {"range"},
                                               {"range", "select"},
                                               {"range", "train", run},
                                               {"range", "select", run, "--median", "99"},
                                               {"range", "select", run, "--nonsense"},
                                               {"range", "select", run, "--out", run}}) {
      QCOMPARE(cli(wrong).exit_code, 2);
    }
  }

  void theExperimentsProjectsServeScriptsAndFigures() {
    const test::Scratch scratch;
    const auto experiment = cli({"experiment", "range", "--out", scratch.path()});
    QCOMPARE(experiment.out, scratch.read("table3.csv"));
    QCOMPARE(toQt(scratch.read("table1.csv")).count('\n'), 14);
    const std::string project = scratch.path("corridor-A.cairn");
    QCOMPARE(cellOf(cli({"plan", "cluster", project}).out, 1, 4), "10");
    const std::string fitted =
        cli({"plan", "fit", scratch.path("corridor-A/test-01.csv"), scratch.path("corridor-A/plan.yaml")}).out;
    QCOMPARE(cellOf(fitted, 301, 0), "300");
    CAIRN_NEAR(cellOf(fitted, 301, 1).toDouble(), 12, 0.3);
    const std::string score =
        cli({"plan", "score", project, "--marks", scratch.write("marks.csv", "x_m,y_m\n7,0\n")}).out;
    QCOMPARE(cellOf(score, 11, 5), "10");
    QCOMPARE(
        test::runProgram("cairn", {project, "--export", "error", "--out", scratch.path("e.png"), "--size", "500x200"})
            .exit_code,
        0);
    QCOMPARE(orThrow(loadImage(scratch.path("e.png"))).size(), QSize(2000, 800));
    const auto unknown = test::runProgram("cairn", {project, "--export", "nothing", "--out", scratch.path("n.png")});
    QCOMPARE(unknown.exit_code, 1);
    CAIRN_CONTAINS(toQt(unknown.err), "clusters");
  }

  void theReferencePageIsCurrent() {
    QVERIFY2(cli({"reference"}).out == orThrow(readFile(CAIRN_DOCS_DIR "/reference.md", 1 << 20)),
             "run: cairn-cli reference --out docs/reference.md");
  }
};

const test::Registration<RangeCommandsTest> kRangeCommandsTest;

}  // namespace cairn

#include "range_commands_test.moc"
