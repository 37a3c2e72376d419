#include "core/formats/stereo/calibration_file.h"

#include <opencv2/core.hpp>

#include "core/common/random.h"
#include "tests/support/testing.h"

// Every file here describes one rig: 640 x 480, a focal length of 500 px and a baseline of 0.12 m.
namespace cairn::stereo {

class CalibrationFileTest : public QObject {
  Q_OBJECT

  static std::string rosCamera(double shift) {
    return fmt::format(
        "image_width: 640\nimage_height: 480\ncamera_matrix:\n  rows: 3\n  cols: 3\n  data: [510, 0, 322, 0, 510, 238, "
        "0, 0, 1]\n"
        "distortion_model: plumb_bob\ndistortion_coefficients:\n  data: [-0.1, 0.02, 0, 0, 0]\n"
        "rectification_matrix:\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n"
        "projection_matrix:\n  data: [500., 0, 320, {}, 0, 500., 240, 0, 0, 0, 1, 0]\n",
        shift);
  }

  static std::string ostCamera(double shift) {
    return fmt::format(
        "# oST version 5.0 parameters\n\n[image]\n\nwidth\n640\n\nheight\n480\n\n[narrow_stereo]\n\ncamera matrix\n510 "
        "0 322\n0 510 238\n"
        "0 0 1\n\ndistortion\n-0.1 0.02 0 0 0\n\nrectification\n1 0 0\n0 1 0\n0 0 1\n\nprojection\n500 0 320 {}\n0 500 "
        "240 0\n0 0 1 0\n",
        shift);
  }

  static std::map<std::string, std::string> oneFileCalibrations() {
    const std::string lens =
        "  camera_model: pinhole\n  intrinsics: [500, 500, 320, 240]\n  distortion_model: equidistant\n"
        "  distortion_coeffs: [0.01, 0, 0, 0]\n  resolution: [640, 480]\n";
    return {{"ost.txt", ostCamera(0) + ostCamera(-60)},
            {"camchain.yaml",
             "cam0:\n" + lens + "cam1:\n" + lens +
                 "  T_cn_cnm1:\n  - [1, 0, 0, -0.12]\n  - [0, 1, 0, 0]\n  - [0, 0, 1, 0]\n  - [0, 0, 0, 1]\n"},
            {"calib.txt",
             "cam0=[500 0 300; 0 500 240; 0 0 1]\ncam1=[500 0 330; 0 500 240; 0 0 "
             "1]\ndoffs=30\nbaseline=120\nwidth=640\nheight=480\n"},
            {"calib_cam_to_cam.txt",
             "calib_time: 09-Jan-2012 13:57:47\nP_rect_00: 500 0 320 0 0 500 240 0 0 0 1 0\nP_rect_01: 500 0 320 -70 0 "
             "500 240 0 0 0 1 0\n"
             "S_rect_02: 640 480\nP_rect_02: 500 0 320 10 0 500 240 0 0 0 1 0\nP_rect_03: 500 0 320 -50 0 500 240 0 0 "
             "0 1 0\n"}};
  }

  static void checkRig(const Rig& rig) {
    CAIRN_NEAR(rig.baselineM().value(), 0.12, 1e-9);
    CAIRN_NEAR(rig.focal_px, 500, 1e-9);
    QCOMPARE(rig.size, cv::Size(640, 480));
  }

 private Q_SLOTS:
  void readsEachDialectHoweverItWasSaved() {
    for (const auto& [name, text] : oneFileCalibrations()) {
      const test::Scratch scratch;
      checkRig(orThrow(loadCalibration(scratch.write(name, text))));
      checkRig(orThrow(loadCalibration(scratch.path())));
      checkRig(orThrow(loadCalibration(
          scratch.write(name, "\xEF\xBB\xBF" + QString::fromStdString(text).replace("\n", "\r\n").toStdString()))));
    }
  }

  void keepsWhatIsParticularToADialect() {
    const test::Scratch scratch;
    const auto load = [&](const std::string& name, KittiCameras cameras = {}) {
      return orThrow(loadCalibration(scratch.write(name, oneFileCalibrations().at(name)), cameras));
    };
    QCOMPARE(load("calib.txt").offset_px, 30.0);
    QVERIFY(!load("calib.txt").needsRectifying({640, 480}));
    QVERIFY(load("camchain.yaml").raw->left.fisheye);
    CAIRN_NEAR(*load("calib_cam_to_cam.txt", KittiCameras::kGrey).baselineM(), 0.14, 1e-9);
  }

  void eitherRosFileFindsTheOther() {
    const test::Scratch scratch;
    const Path left = scratch.write("Left.yaml", rosCamera(0));
    CAIRN_CONTAINS(test::failureOf(loadCalibration(left)), "it describes one camera");
    const Path right = scratch.write("Right.yaml", rosCamera(-60));
    for (const Path& path : {left, right, scratch.path()}) checkRig(orThrow(loadCalibration(path)));
    QVERIFY(orThrow(chooseRig(left, {}))->needsRectifying({640, 480}));
    QVERIFY(!orThrow(chooseRig(left, {.rectified = true}))->needsRectifying({640, 480}));

    scratch.write("Right.yaml", rosCamera(0));
    CAIRN_CONTAINS(test::failureOf(loadCalibration(left)), "the baseline is zero");
    scratch.write("Left.yaml", rosCamera(-60));
    CAIRN_CONTAINS(test::failureOf(loadCalibration(left)), "swapped");
  }

  void anOpenCvBaselineIsNeverGuessed() {
    for (const std::string ending : {".yml", ".xml", ".json"}) {
      const test::Scratch scratch;
      const Path path = scratch.path("extrinsics" + ending);
      const cv::Mat camera(cv::Matx33d(500, 0, 320, 0, 500, 240, 0, 0, 1));
      const cv::Mat distortion = cv::Mat::zeros(1, 5, CV_64F);
      {
        cv::FileStorage lenses(scratch.path("intrinsics" + ending), cv::FileStorage::WRITE);
        lenses << "M1" << camera << "D1" << distortion << "M2" << camera << "D2" << distortion << "imageSize"
               << cv::Size(640, 480);
        cv::FileStorage pose(path, cv::FileStorage::WRITE);
        pose << "R" << cv::Mat(cv::Matx33d::eye()) << "T" << cv::Mat(cv::Vec3d(-4.8, 0, 0));
      }
      QVERIFY(!orThrow(loadCalibration(path)).baselineM());
      CAIRN_CONTAINS(test::failureOf(chooseRig(path, {})), "4.8 without a unit");
      checkRig(*orThrow(chooseRig(path, {.unit = "25mm"})));
      checkRig(*orThrow(chooseRig(scratch.path("intrinsics" + ending), {.baseline = "12cm"})));
    }
  }

  void endlessNestingIsRefusedBeforeOpenCvOverflowsTheStack() {
    const test::Scratch scratch;
    for (const auto& [start, level] : {std::pair("%YAML:1.0\n# opencv-matrix\na: ", "["),
                                       {"%YAML:1.0\n# opencv-matrix\n", "a: "},
                                       {"<?xml version=\"1.0\"?>\n<opencv_storage><!-- opencv-matrix -->", "<a>"}}) {
      const Path path = scratch.write("deep", start + QByteArray(level).repeated(200'000).toStdString());
      CAIRN_CONTAINS(test::failureOf(loadCalibration(path)), "too deeply nested");
    }
  }

  void aTypedRigNeedsBothNumbersAndAUnit() {
    QVERIFY(!orThrow(chooseRig({}, {})));
    QCOMPARE(orThrow(chooseRig({}, {.focal_px = 500, .baseline = "120mm"}))->baselineM(), 0.12);
    CAIRN_CONTAINS(test::failureOf(chooseRig({}, {.focal_px = 500})), "both the focal length and the baseline");
    CAIRN_CONTAINS(test::failureOf(chooseRig({}, {.focal_px = 500, .baseline = "120"})), "without a unit");
  }

  void namesTheFileAndTheFieldAtFault() {
    const test::Scratch scratch;
    const auto fault = [&](const std::string& name, const char* from, const char* to) {
      return test::failureOf(loadCalibration(
          scratch.write(name, QString::fromStdString(oneFileCalibrations().at(name)).replace(from, to).toStdString())));
    };
    CAIRN_CONTAINS(fault("calib.txt", "=120", "=12o"), "calib.txt: baseline holds '12o'");
    CAIRN_CONTAINS(fault("calib.txt", "width", "breadth"), "width is missing");
    CAIRN_CONTAINS(fault("camchain.yaml", "pinhole", "omni"), "must be pinhole");
    CAIRN_CONTAINS(fault("camchain.yaml", "320, 240]", "320]"), "cam0/intrinsics holds 3 numbers, and needs 4");
    CAIRN_CONTAINS(fault("camchain.yaml", "0, 0, 0, 1]", "0, 0"), "line ");
    CAIRN_CONTAINS(test::failureOf(loadCalibration(scratch.write("notes.txt", "hello"))), "no stereo calibration");
  }

  void aDamagedFileIsRefusedOrStillSound() {
    const test::Scratch scratch;
    Random random(1);
    for (const auto& [name, whole] : oneFileCalibrations()) {
      for (int trial = 0; trial < 100; ++trial) {
        std::string text = whole;
        text.replace(random.below(text.size()), random.below(6), 1, "0-9e[:\n "[random.below(8)]);
        const Result<Rig> rig = loadCalibration(scratch.write(name, text));
        QVERIFY(rig ? rig->baseline > 0 && rig->focal_px > 0 : test::failureOf(rig).contains(name.c_str()));
      }
    }
  }
};

const test::Registration<CalibrationFileTest> kCalibrationFileTest;

}  // namespace cairn::stereo

#include "calibration_file_test.moc"
