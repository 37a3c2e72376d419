#include <QRegularExpression>

#include "app/experiments/omni/simulated_sets.h"
#include "core/formats/picture.h"
#include "tests/support/testing.h"

namespace cairn::omni {

class OmniCommandsTest : public QObject {
  Q_OBJECT

  static test::Outcome cli(const std::vector<std::string>& words) { return test::runProgram("cairn-cli", words); }
  static QStringList linesOf(const std::string& text) {
    return QString::fromStdString(text).split('\n', Qt::SkipEmptyParts);
  }
  /// Of a table without quoted commas; row 0 is the first below the header.
  static QString cellOf(const test::Outcome& outcome, int row, const QString& column) {
    const QStringList lines = linesOf(outcome.out);
    return lines.value(row + 1).split(',').value(lines.value(0).split(',').indexOf(column));
  }
  [[nodiscard]] std::string at(const std::string& name) const { return scratch_.path(name).string(); }

  const test::Scratch scratch_;

 private Q_SLOTS:
  void initTestCase() {
    static_cast<void>(Shoot::corridor(1, {160, 120}).takeInto(scratch_.path()));
    std::filesystem::remove(scratch_.path("mirror.json"));
    QCOMPARE(cellOf(cli({"omni", "train", at("poses.csv"), "--out", at("a.model")}), 0, "images"), "9");
  }

  void findsSavesAndUsesTheMirror() {
    const auto found = cli({"omni", "mirror", at("001.jpg"), at("030.jpg"), "--save", at("found.json")});
    CAIRN_NEAR(cellOf(found, 0, "centre_x_px").toDouble(), 79.5, 1);
    CAIRN_NEAR(cellOf(found, 0, "outer_px").toDouble(), 57.6, 1.5);
    QCOMPARE(
        cli({"omni", "unwrap", at("002.jpg"), "--mirror", at("found.json"), "--width", "300", "--out", at("p.png")})
            .exit_code,
        0);
    QCOMPARE(orThrow(loadPicture(at("p.png"))).cols, 300);
  }

  void badImagesAreNamedAndLoseNoOtherResult() {
    scratch_.write("broken.jpg", "not a picture");
    orThrow(savePicture(cv::Mat::zeros(30, 40, CV_8UC3), at("small.png")));
    const auto done =
        cli({"omni", "locate", at("a.model"), at("broken.jpg"), at("019.jpg"), at("gone.jpg"), at("small.png")});
    QCOMPARE(done.exit_code, 1);
    QCOMPARE(cellOf(done, 1, "status"), "located");
    CAIRN_NEAR(cellOf(done, 1, "x_m").toDouble(), 4.8, 0.06);
    for (const int row : {0, 2, 3}) QCOMPARE(cellOf(done, row, "status") + cellOf(done, row, "x_m"), "error");
    for (const char* part : {"broken.jpg: cannot be read", "gone.jpg", "small.png: the image has 40 x 30"}) {
      CAIRN_CONTAINS(QString::fromStdString(done.err), part);
    }
  }

  void badTeachingKeepsTheOldModel() {
    const std::string before = scratch_.read("a.model");
    const auto fails_with = [&](const std::string& rows, const char* part) {
      const auto done =
          cli({"omni", "train", scratch_.write("bad.csv", "file,x_m,y_m\n" + rows).string(), "--out", at("a.model")});
      return done.exit_code == 1 && done.err.find(part) != std::string::npos && scratch_.read("a.model") == before;
    };
    QVERIFY(fails_with("001.jpg,0,0\n002.jpg,0,0\n", "bad.csv: too few distinct positions"));
    QVERIFY(fails_with("001.jpg,0,0\nlost.jpg,1,0\n003.jpg,2,0\n", "lost.jpg"));
    QCOMPARE(cli({"omni", "locate", at("a.model"), at("001.jpg"), "--width", "60"}).exit_code, 1);
    QCOMPARE(cli({"omni", "train", at("poses.csv"), "--out", at("a.model"), "--method", "magic"}).exit_code, 2);
  }

  void evaluatesTracksAndDescribes() {
    const auto scores = cli({"omni", "evaluate", at("a.model"), at("poses.csv")});
    QCOMPARE(cellOf(scores, 0, "count") + ' ' + cellOf(scores, 1, "count"), "43 9");
    QVERIFY(cellOf(scores, 0, "median_error_m").toDouble() < 0.05);
    const auto tracked = cli({"omni", "track", at("a.model"), at("poses.csv")});
    CAIRN_NEAR(cellOf(tracked, 51, "x_m").toDouble(), 8.1, 0.15);
    CAIRN_CONTAINS(QString::fromStdString(cli({"info", at("poses.csv")}).out), "layout,route");
    QCOMPARE(linesOf(cli({"omni", "overlap", at("poses.csv"), "--rank", "edges,pca+histogram"}).out).size(), 3);
    const auto sized =
        cli({"omni", "train", at("poses.csv"), "--every", "2", "--auto-size", "true", "--out", at("b.model")});
    const QString chosen =
        linesOf(cli({"omni", "sizes", at("poses.csv"), "--every", "2"}).out).filter(QRegularExpression(",1$")).value(0);
    QCOMPARE(cellOf(sized, 0, "width_px"), chosen.section(',', 0, 0));
  }

  void experimentMeetsItsClaims() {
    const auto done = cli({"experiment", "omni", "--out", at("experiment")});
    QCOMPARE(done.exit_code, 0);
    const auto mean_m = [&](const QString& row) {
      return linesOf(done.out).filter(row).at(0).section(',', -8, -8).toDouble();
    };
    QVERIFY(mean_m("random headings\",robust") < 0.05);
    QVERIFY(mean_m("not given\",robust") < 0.05);
    QVERIFY(mean_m("robot,paper,") < 0.6 * mean_m("robot,paper-keeping-all-sectors,"));
    QVERIFY(mean_m("small size, every 5th, interpolation\",orf") <
            mean_m("small size, every 5th, extrapolation\",orf"));
    QCOMPARE(scratch_.read("experiment/summary.csv"), done.out);
  }
};

const test::Registration<OmniCommandsTest> kOmniCommandsTest;

}  // namespace cairn::omni

#include "omni_commands_test.moc"
