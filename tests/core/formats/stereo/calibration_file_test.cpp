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

  /// Of a camera that lies so far to the right of the left one, in a body's frame whose y points to their right.
  static std::string bodyPose(double right_m) {
    return fmt::format("[0, -1, 0, 0.03, 1, 0, 0, {}, 0, 0, 1, 0, 0, 0, 0, 1]\n", right_m - 0.05);
  }

  // The left camera is given against the colour camera, and that against the right one.
  static std::string oakCalibration() {
    const auto camera = [](int socket, int next, double x_cm) {
      return fmt::format(
          R"([{}, {{"cameraType": 0, "width": 640, "height": 480, "distortionCoeff": [0.1, 0, 0, 0, 0, 0, 0, 0],
          "intrinsicMatrix": [[500, 0, 320], [0, 500, 240], [0, 0, 1]], "extrinsics": {{"toCameraSocket": {},
          "rotationMatrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "translation": {{"x": {}, "y": 0, "z": 0}}}}}}])",
          socket, next, x_cm);
    };
    return R"({"cameraData": [)" + camera(0, 2, -7) + "," + camera(2, -1, 0) + "," + camera(1, 0, -5) +
           R"(], "stereoRectificationData": {"leftCameraSocket": 1, "rightCameraSocket": 2}})";
  }

  static std::map<std::string, std::string> oneFileCalibrations() {
    const std::string lens =
        "  camera_model: pinhole\n  intrinsics: [500, 500, 320, 240]\n  distortion_model: equidistant\n"
        "  distortion_coeffs: [0.01, 0, 0, 0]\n  resolution: [640, 480]\n";
    // The body's frame is turned a quarter round against the cameras', and shifted.
    const std::string imu_to_left = "[[0, -1, 0, 0.05], [1, 0, 0, 0.02], [0, 0, 1, 0], [0, 0, 0, 1]]\n";
    const std::string imu_to_right = "[[0, -1, 0, -0.07], [1, 0, 0, 0.02], [0, 0, 1, 0], [0, 0, 0, 1]]\n";
    const auto orb = [](const char* camera) {
      return fmt::format("{0}.fx: 500\n{0}.fy: 500\n{0}.cx: 320\n{0}.cy:240\n", camera);
    };
    const std::string orb_head = "%YAML:1.0\nCamera.width: 640\nCamera.height: 480\n";
    const auto orb_side = [](const char* side, double shift) {
      return fmt::format(
          "{0}.width: 640\n{0}.height: 480\n{0}.D: !!opencv-matrix\n  data:[-0.1, 0, 0, 0, 0]\n"
          "{0}.K: !!opencv-matrix\n  data: [510, 0, 322, 0, 510, 238, 0, 0, 1]\n"
          "{0}.R: !!opencv-matrix\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n"
          "{0}.P: !!opencv-matrix\n  data: [500, 0, 320, {1}, 0, 500, 240, 0, 0, 0, 1, 0]\n",
          side, shift);
    };
    return {{"imu-chain.yaml", "%YAML:1.0 # for OpenCV\ncam0:\n" + lens + "  T_cam_imu: " + imu_to_left + "cam1:\n" +
                                   lens + "  T_cam_imu: " + imu_to_right},
            {"imu-cam.yaml",
             "cam0:\n" + lens + "  T_imu_cam: " + bodyPose(0) + "cam1:\n" + lens + "  T_imu_cam: " + bodyPose(0.12)},
            {"orb-rectified.yaml", orb_head + orb("Camera") + "Camera.bf: 60\n"},
            {"orb-raw.yaml", orb_head + orb("Camera") + orb_side("LEFT", 0) + orb_side("RIGHT", -60)},
            {"orb-3.yaml", orb_head + orb("Camera1") + orb("Camera2") +
                               "Stereo.T_c1_c2: !!opencv-matrix\n  data: [1,0,0,0.12, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n"},
            {"oak.json", oakCalibration()},
            {"ost.txt", ostCamera(0) + ostCamera(-60)},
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

  static void checkRig(const StereoRig& rig) {
    CAIRN_NEAR(rig.baselineM().value(), 0.12, 1e-9);
    CAIRN_NEAR(rig.focal_px, 500, 1e-9);
    QCOMPARE(rig.size, cv::Size(640, 480));
  }

 private Q_SLOTS:
  void eurocsCamerasFindEachOther() {
    const test::Scratch scratch;
    const auto write = [&](const std::string& camera, double right_m) {
      orThrow(makeFolder(scratch.path(camera)));
      return scratch.write(camera + "/sensor.yaml",
                           "comment: cam0 or cam1\nresolution: [640, 480]\ncamera_model: pinhole\n"
                           "intrinsics: [500, 500, 320, 240]\ndistortion_model: radial-tangential\n"
                           "distortion_coefficients: [-0.1, 0, 0, 0]\nT_BS:\n  data: " +
                               bodyPose(right_m));
    };
    const Path left = write("cam0", 0);
    CAIRN_CONTAINS(test::failureOf(loadCalibration(left)), "it describes one camera");
    for (const Path& path : {write("cam1", 0.12), left}) checkRig(orThrow(loadCalibration(path)));
  }

  void aZedOrAnOakIsReadForThePicturesSize() {
    const test::Scratch scratch;
    std::string zed = "[STEREO]\nBaseline=120\nCV_HD=0.02\nCV_VGA=0.02\n";
    for (const char* side : {"LEFT", "RIGHT"}) {
      zed += fmt::format(
          "[{0}_CAM_HD] \nfx=700\nfy=700\ncx=640\ncy=360\n[{0}_CAM_VGA]\nfx=350\nfy=350\ncx=336\ncy=188\n", side);
    }
    const Path path = scratch.write("SN1.conf", zed);
    QVERIFY(servesSeveralSizes(path));
    QCOMPARE(orThrow(loadCalibration(path)).focal_px, 700.0);
    const StereoRig small = *orThrow(chooseRig(path, {}, {}, {672, 376}));
    QVERIFY(small.focal_px == 350 && small.needsRectifying({672, 376}));
    CAIRN_NEAR(*small.baselineM(), 0.12, 1e-9);
    const StereoRig cropped = *orThrow(chooseRig(scratch.write("oak.json", oakCalibration()), {}, {}, {320, 180}));
    QVERIFY(cropped.raw->left.camera == cv::Matx33d(250, 0, 160, 0, 250, 90, 0, 0, 1));
  }

  void aWrongBaselineIsRefusedUntilTheUserMendsIt() {
    const test::Scratch scratch;
    const Path path = scratch.write("ost.txt", ostCamera(0) + ostCamera(-60'000));
    CAIRN_CONTAINS(test::failureOf(loadCalibration(path)), "a baseline of 120 m cannot be right");
    CAIRN_CONTAINS(test::failureOf(chooseRig(path, {})), "a baseline of 120 m cannot be right");
    checkRig(*orThrow(chooseRig(path, {.unit = "mm"})));
    for (const double shift : {-60'000.0, 0.0, 60.0}) {
      checkRig(*orThrow(chooseRig(scratch.write("ost.txt", ostCamera(0) + ostCamera(shift)), {.baseline = "12cm"})));
    }
  }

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
      for (int trial = 0; trial < 40; ++trial) {
        std::string text = whole;
        text.replace(random.below(text.size()), random.below(6), 1, "0-9e[:\n "[random.below(8)]);
        const Result<StereoRig> rig = loadCalibration(scratch.write(name, text));
        QVERIFY(rig ? rig->baseline > 0 && rig->focal_px > 0 : test::failureOf(rig).contains(name.c_str()));
      }
    }
  }
};

const test::Registration<CalibrationFileTest> kCalibrationFileTest;

}  // namespace cairn::stereo

#include "calibration_file_test.moc"
