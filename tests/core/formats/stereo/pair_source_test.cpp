#include "core/formats/stereo/pair_source.h"

#include <QBuffer>
#include <opencv2/core.hpp>

#include "core/formats/picture.h"
#include "core/formats/stereo/disparity_file.h"
#include "core/formats/stereo/sample_file.h"
#include "tests/support/testing.h"

namespace cairn::stereo {

class PairSourceTest : public QObject {
  Q_OBJECT

  static cv::Mat flat(int level, int width = 64) { return {48, width, CV_8UC3, cv::Scalar::all(level)}; }

  static void writeFlat(const test::Scratch& scratch, const std::map<std::string, int>& levels) {
    for (const auto& [name, level] : levels) {
      orThrow(makeFolder(scratch.path(name).parent_path()));
      orThrow(savePicture(flat(level), scratch.path(name)));
    }
  }

  /// To the nearest ten, which JPEG keeps.
  static std::vector<int> levelsOf(Result<PairSource> opened) {
    PairSource source = orThrow(std::move(opened));
    std::vector<int> levels;
    for (size_t i = 0; i < source.size(); ++i) {
      const auto [left, right] = orThrow(source.pair(i)).pictures;
      for (const cv::Mat& picture : {left, right}) levels.push_back(10 * cvRound(cv::mean(picture)[0] / 10));
    }
    return levels;
  }

  static std::string motionJpeg(const std::vector<cv::Mat>& frames) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    for (const cv::Mat& frame : frames) toImage(frame).save(&buffer, "JPEG", 95);
    return buffer.data().toStdString();
  }

 private Q_SLOTS:
  void pairsFoldersInCountingOrder() {
    const test::Scratch scratch;
    writeFlat(
        scratch,
        {{"left/2.png", 10}, {"right/2.png", 20}, {"left/10.png", 30}, {"right/10.png", 40}, {"left/.hidden.png", 0}});
    scratch.write("left/notes.txt", "words");
    const std::vector wanted = {10, 20, 30, 40};
    QCOMPARE(levelsOf(PairSource::open(scratch.path("left"), scratch.path("right"))), wanted);
    QCOMPARE(levelsOf(PairSource::open(scratch.path())), wanted);

    writeFlat(scratch, {{"left/1.png", 0}});
    CAIRN_CONTAINS(test::failureOf(PairSource::open(scratch.path())), "holds 3 frames");
    writeFlat(scratch, {{"right/11.png", 0}});
    CAIRN_CONTAINS(test::failureOf(PairSource::open(scratch.path())), "a frame is missing on each side");
  }

  void pairsOneFolderByItsNames() {
    const test::Scratch scratch;
    writeFlat(scratch, {{"LEFT1.png", 10}, {"RIGHT1.png", 20}, {"LEFT2.png", 30}, {"RIGHT2.png", 40}, {"disp.png", 0}});
    QCOMPARE(levelsOf(PairSource::open(scratch.path())), (std::vector{10, 20, 30, 40}));
    writeFlat(scratch, {{"RIGHT3.png", 0}});
    CAIRN_CONTAINS(test::failureOf(PairSource::open(scratch.path())),
                   "RIGHT3.png: the folder has no picture of the other eye");
  }

  void readsVideosAndSideBySideFrames() {
    const test::Scratch scratch;
    cv::Mat both;
    cv::hconcat(flat(50), flat(90), both);
    orThrow(savePicture(both, scratch.path("both.png")));
    QCOMPARE(levelsOf(PairSource::open(scratch.path("both.png"))), (std::vector{50, 90}));
    QCOMPARE(levelsOf(PairSource::open(scratch.write("both.mjpeg", motionJpeg({both, both + cv::Scalar::all(20)})))),
             (std::vector{50, 90, 70, 110}));
    QCOMPARE(levelsOf(PairSource::open(scratch.write("a.mjpeg", motionJpeg({flat(30), flat(50)})),
                                       scratch.write("b.mjpeg", motionJpeg({flat(40), flat(60)})))),
             (std::vector{30, 40, 50, 60}));
    orThrow(savePicture(flat(0, 65), scratch.path("odd.png")));
    CAIRN_CONTAINS(test::failureOf(orThrow(PairSource::open(scratch.path("odd.png"))).pair(0)), "even width");
  }

  void aBagBringsItsOwnCalibration() {
    PairSource bag = orThrow(PairSource::open(Path(CAIRN_SAMPLE_BAGS) / "humble"));
    QCOMPARE(bag.size(), 3U);
    QCOMPARE(orThrow(bag.pair(1)).pictures.right.at<cv::Vec3b>(11, 15), cv::Vec3b(6, 100, 1));
    const StereoRig rig = orThrow(bag.chooseRig({}, {})).value();
    QCOMPARE(rig.baselineM(), 0.1);
    QVERIFY(!rig.needsRectifying({16, 12}));
    QCOMPARE(orThrow(bag.chooseRig({}, {.baseline = "5cm"}))->baselineM(), 0.05);
  }

  void readsTrueDisparities() {
    const test::Scratch scratch;
    // PFM stores the bottom row first. These are 1.5 and infinity, little-endian.
    const std::string pfm("Pf\n1 2\n-1.0\n\x00\x00\xC0\x3F\x00\x00\x80\x7F", 20);
    const cv::Mat1f values = orThrow(loadDisparities(scratch.write("disp.pfm", pfm)));
    QVERIFY(std::isnan(values(0, 0)) && values(1, 0) == 1.5F);
    CAIRN_CONTAINS(test::failureOf(loadDisparities(scratch.write("disp.pfm", pfm.substr(0, 19)))), "ends before");
    writeFlat(scratch, {{"disp.png", 90}});
    CAIRN_CONTAINS(test::failureOf(loadDisparities(scratch.path("disp.png"))), "8 bits");
    QCOMPARE(orThrow(loadDisparities(scratch.path("disp.png"), 4)).at<float>(0, 0), 22.5F);
  }

  void readsSamplesInAnyUnitsAndOrder() {
    const test::Scratch scratch;
    const std::string header =
        "Distance "
        "(mm);left_x_px;left_y_px;right_x_px;right_y_px;left_pan_deg;right_pan_deg;tilt_rad;azimuth_deg;elevation_"
        "deg\n";
    const Sample sample =
        orThrow(loadSamples(scratch.write("samples.csv", header + "2500;1,5;2;3;4;10;12;0,1;11;6\n"))).at(0);
    QCOMPARE(sample.truth.distance_m, 2.5);
    QCOMPARE(sample.seen.left, (Spot{1.5, 2}));
    CAIRN_NEAR(sample.seen.gaze.right_pan_rad, radians(12), 1e-12);
    QCOMPARE(sample.seen.gaze.tilt_rad, 0.1);
    QCOMPARE(orThrow(loadSamples(scratch.write("again.csv", toCsv(sampleTable({sample}))))).at(0).seen.right,
             (Spot{3, 4}));
    CAIRN_CONTAINS(test::failureOf(loadSamples(scratch.write("samples.csv", header + "0;1;2;3;4;10;12;0;11;6\n"))),
                   "out of range");
    CAIRN_CONTAINS(test::failureOf(loadSamples(scratch.write("samples.csv", "left_x_px,left_y_px\n1,2\n"))),
                   "no column right_x_px");
  }
};

const test::Registration<PairSourceTest> kPairSourceTest;

}  // namespace cairn::stereo

#include "pair_source_test.moc"
