#include "core/formats/omni/image_set.h"
#include "core/formats/omni/mirror_file.h"
#include "core/formats/picture.h"
#include "tests/support/testing.h"

namespace cairn::omni {

class OmniFormatsTest : public QObject {
  Q_OBJECT

  QString failureOfSet(std::string_view table) {
    return test::failureOf(loadImageSet(scratch_.write("set.csv", table)));
  }

  const test::Scratch scratch_;

 private Q_SLOTS:
  void readsABobDatabaseFromItsFolder() {
    scratch_.write("database_entries.csv",
                   "X [mm], Y [mm], Z [mm], Heading [degrees], Filename\n1250,-400,0,90,a 1.jpg\n0,0,0,nan,b.jpg\n");
    const ImageSet set = orThrow(loadImageSet(scratch_.path()));
    QCOMPARE(set.size(), size_t{2});
    QVERIFY(set.files[0].path == scratch_.path("a 1.jpg"));
    QVERIFY((set.places[0].position == Point{1.25, -0.4}));
    CAIRN_NEAR(*set.places[0].heading_rad, kPi / 2, 1e-12);
    QVERIFY(!set.places[1].heading_rad);
    QVERIFY(isImageSet(scratch_.path()));
  }

  void readsASpreadsheetsTable() {
    const ImageSet set = orThrow(loadImageSet(
        scratch_.write("s.csv", "\xEF\xBB\xBFx_cm;File;y_cm;taught\r\n12,5;run\\a.png;3;yes\r\n20;/b.png;4;\r\n")));
    QVERIFY(set.files[0].path == scratch_.path("run/a.png") && set.files[1].path == "/b.png");
    QCOMPARE(set.places[0].position.x_m, 0.125);
    QCOMPARE(set.taught, (std::vector{true, false}));
  }

  void onlyARecordingMayHaveFramesWithoutAPlace() {
    const ImageSet set =
        orThrow(loadImageSet(scratch_.write("frames.csv", "file,x_m,y_m,skew_s\na.png,,,\nb.png,1,2,\n")));
    QVERIFY(set.size() == 1 && set.files[0].path == scratch_.path("b.png"));
    QCOMPARE(set.notes.at(0), "1 of 2 frames have no pose, and are left out");
    CAIRN_CONTAINS(failureOfSet("file,x_m,y_m\na.png,,\nb.png,1,2\n"), "line 2");
  }

  void readsQuaternions() {
    const ImageSet set =
        orThrow(loadImageSet(scratch_.write("q.csv", "file,x,y,qx,qy,qz,qw\na.png,1,2,0,0,0.6,0.8\n")));
    CAIRN_NEAR(*set.places[0].heading_rad, 2 * std::atan2(0.6, 0.8), 1e-12);
  }

  void readsTheNamedCameraOfABag() {
    const Path bag = QFINDTESTDATA("../bag/samples/none.bag").toStdString();
    CAIRN_CONTAINS(test::failureOf(loadImageSet(bag)), "/mirror/image/compressed");
    const ImageSet set = orThrow(loadImageSet(bag, "/mirror/image/compressed"));
    QVERIFY(set.places.front().position != set.places.back().position);
    QVERIFY(!orThrow(ImageReader().read(set.files.back())).empty());
  }

  void savedSetsReadBack() {
    ImageSet set{scratch_.path("saved.csv"),
                 {{scratch_.path("=a, \"b\".png")}, {scratch_.path("v.mp4"), 7}},
                 {{{0.1, 1 / 3.0}, 0.5, 4}, {{2, 3}, {}, 1}},
                 {false, true},
                 true};
    orThrow(saveImageSet(set));
    const ImageSet again = orThrow(loadImageSet(set.path));
    QVERIFY(again.files == set.files && again.taught == set.taught && again.is_simulated);
    QVERIFY(again.places[0].position == set.places[0].position && again.places[0].situation == 4);
  }

  void namesWhatIsWrongWithASet() {
    CAIRN_CONTAINS(failureOfSet("file,x_m\na.png,1\n"), "y_m is missing");
    CAIRN_CONTAINS(failureOfSet("file,x_m,y_m\na.png,1,2\nb.png,,2\n"), "set.csv: line 3");
    CAIRN_CONTAINS(failureOfSet("file,x_m,y_m\na.png,1,2\n,1,2\n"), "name is missing");
    CAIRN_CONTAINS(failureOfSet("file,x_m,y_m,heading\na.png,1,2,3\n"), "degrees or radians");
    CAIRN_CONTAINS(failureOfSet("file,x_m,y_m\n"), "no images");
    QVERIFY(!isImageSet(scratch_.write("ranges.csv", "x_m,y_m,range_90deg\n1,2,3\n")));
  }

  void readsTheFramesOfAVideoInAnyOrder() {
    std::string video;
    for (int frame = 0; frame < 4; ++frame) {
      orThrow(savePicture(cv::Mat(32, 48, CV_8UC3, cv::Scalar::all(50 * frame)), scratch_.path("frame.jpg")));
      video += scratch_.read("frame.jpg");
    }
    QCOMPARE(imagesIn({scratch_.write("drive.mjpeg", video).string(), "other.png"}).size(), size_t{5});
    const ImageSet set = orThrow(loadImageSet(
        scratch_.write("v.csv", "file,frame,x,y\ndrive.mjpeg,3,0,0\ndrive.mjpeg,9,1,0\ndrive.mjpeg,1,2,0\n")));
    std::vector<int> levels(3);
    readImages(set.files, {},
               [&](size_t i, const Result<cv::Mat>& image) { levels[i] = image ? (image->data[0] + 25) / 50 : -1; });
    QCOMPARE(levels, (std::vector{3, -1, 1}));
    QCOMPARE(
        orThrow(loadImageSet(scratch_.write("w.csv", "file,x,y\ndrive.mjpeg,0,0\ndrive.mjpeg,1,0\n"))).files[1].frame,
        size_t{1});
  }

  void readsOcamCalibWithItsRowFirst() {
    const std::string head = "#direct\r\n\r\n3 -1.2e+02 0 4e-03 \r\n#inverse\r\n2 170 80\r\n#centre\r\n";
    const Mirror mirror = orThrow(
        loadMirror(scratch_.write("calib_results.txt", head + "240.5 330.25\r\n1.001 0.002 -0.003\r\n480 640\r\n")));
    QVERIFY(mirror.shape == MirrorShape::kCalibrated && !mirror.isPlaced());
    QCOMPARE(mirror.centre_x_px, 330.25);
    QCOMPARE(mirror.centre_y_px, 240.5);
    QCOMPARE(mirror.polynomial, "-1.2e+02 0 4e-03");
    orThrow(saveMirror(mirror, scratch_.path("m.json")));
    QVERIFY(orThrow(loadMirror(scratch_.path("m.json"))) == mirror);
    CAIRN_CONTAINS(test::failureOf(loadMirror(scratch_.write("cut.txt", head))), "ends before its centre");
    CAIRN_CONTAINS(test::failureOf(loadMirror(scratch_.write("bad.txt", "4 1 2 3\n"))), "claims 4");
  }
};

const test::Registration<OmniFormatsTest> kOmniFormatsTest;

}  // namespace cairn::omni

#include "omni_formats_test.moc"
