#include <QProcess>

#include "core/formats/text/qt_text.h"
#include "tests/core/formats/bag/samples.h"

namespace cairn {

class FileCommandsTest : public QObject {
  Q_OBJECT

  static test::Outcome run(const std::vector<std::string>& arguments) {
    return test::runProgram("cairn-cli", arguments);
  }

 private Q_SLOTS:
  void infoDescribesABagAndItsTopics() {
    const QString out = toQt(run({"info", test::sampleBag("unclosed.bag.active")}).out);
    for (const char* part : {"records,12\n", "sensors,5\n", "travel_m,1.1\n", "suspect,\"the bag was never closed",
                             "topic,/scan (sensor_msgs/LaserScan)\n", "map_frame,true\n"}) {
      CAIRN_CONTAINS(out, part);
    }
  }

  void infoOnALogWithoutOdometrySaysWhatToSupply() {
    const test::Scratch scratch;
    const test::Outcome outcome = run({"info", scratch.write("a.csv", "range_0deg\n1\n2\n")});
    CAIRN_CONTAINS(toQt(outcome.out), "records,2\n");
    CAIRN_CONTAINS(toQt(outcome.out), "odometry,none\n");
    CAIRN_CONTAINS(toQt(outcome.out), "--step");
    QVERIFY(!toQt(outcome.out).contains("travel_m,1"));
    QCOMPARE(run({"convert", scratch.path("a.csv")}).exit_code, 1);
  }

  void aFilesNameNeedNotBeUtf8() {
    const test::Scratch scratch;
    const Path path = scratch.write("K\374che.csv", "distance_m,range_0deg\n0,1\n1,2\n");
    const QString program = QCoreApplication::applicationDirPath() + "/cairn-cli";
    QCOMPARE(QProcess::execute("sh", {"-c", R"("$0" info "$1"/K*che.csv >/dev/null)", program, toQt(scratch.path())}),
             0);
    std::filesystem::remove(path);
  }

  void infoOnABagOfPicturesListsItsTopics() {
    const test::Outcome outcome = run({"info", test::sampleBag("only_pictures")});
    QCOMPARE(outcome.exit_code, 0);
    CAIRN_CONTAINS(toQt(outcome.out), "topic,/mirror/image/compressed (sensor_msgs/CompressedImage)");
  }

  void infoDescribesAMirrorAndNamesAZedCalibration() {
    const test::Scratch scratch;
    const Path mirror =
        scratch.write("calib_results.txt", "#polynomial coefficients\n2 -100 0.1\n1 9\n510 620\n1 0 0\n");
    const QString out = toQt(run({"info", mirror}).out);
    CAIRN_CONTAINS(out, "kind,mirror (OCamCalib)\n");
    CAIRN_CONTAINS(out, "centre-x,620\n");
    const test::Outcome zed =
        run({"info", scratch.write("SN1.conf", "[LEFT_CAM_HD]\nfy=700\n[STEREO]\nBaseline=120\n")});
    QCOMPARE(zed.exit_code, 1);
    CAIRN_CONTAINS(toQt(zed.err), "no section such as [LEFT_CAM_HD]");
  }

  void aConvertedLogConvertsToItself() {
    const test::Scratch scratch;
    const Path table = scratch.path("Läufe 走廊.csv");
    QCOMPARE(run({"convert", test::sampleBag("jazzy"), "--out", table}).exit_code, 0);
    QCOMPARE(run({"convert", table}).out, scratch.read("Läufe 走廊.csv"));
    QCOMPARE(run({"convert", table}).out, run({"convert", test::sampleBag("bz2.bag")}).out);
  }

  void convertNeverWritesOverItsInput() {
    const test::Scratch scratch;
    const std::string text = "distance_m,range_0deg,note\n0,1,keep me\n";
    const Path path = scratch.write("a.csv", text);
    QCOMPARE(run({"convert", path, "--out", path}).exit_code, 2);
    QCOMPARE(scratch.read("a.csv"), text);
  }

  void aMappingIsTakenAndOptionsOutrankIt() {
    const test::Scratch scratch;
    const Path log = scratch.write("a.txt", "1500 x\n1600 y\n");
    QVERIFY(LogOptions({.step_m = 1, .columns = "range_0deg_mm,skip"}).saveAsMapping(scratch.path("m.json")));
    QCOMPARE(run({"convert", log, "--mapping", scratch.path("m.json"), "--step", "0.5"}).out,
             "distance_m,range_0deg\n0,1.5\n0.5,1.6\n");
  }
};

const test::Registration<FileCommandsTest> kFileCommandsTest;

}  // namespace cairn

#include "file_commands_test.moc"
