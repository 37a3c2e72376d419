#include <opencv2/calib3d.hpp>

#include "core/common/statistics.h"
#include "core/stereo/calibrate/calibration.h"
#include "core/stereo/pipeline.h"
#include "tests/core/stereo/pictures.h"
#include "tests/support/testing.h"

namespace cairn::stereo {

class RigTest : public QObject {
  Q_OBJECT

  static constexpr Chessboard kBoard{7, 4, 0.06};

  /// The simulated head at rest is a fixed rig whose cameras are askew and distort.
  static NamedPair boardPair(size_t index, bool tilted = true) {
    sim::StereoHead head = smallHead();
    const auto i = static_cast<double>(index);
    head.hold(sim::HeldBoard{{1.3 + 0.05 * i, tilted ? 0.2 * std::sin(2.4 * i) : 0, 0.3 * std::cos(1.7 * i)},
                             tilted ? 0.6 * std::cos(2.9 * i) : 0,
                             kBoard.columns,
                             kBoard.rows,
                             kBoard.square_m});
    const sim::EyePictures pictures = head.takePictures();
    return {fmt::format("pair {}", index), {pictures[kLeft], pictures[kRight]}};
  }

 private Q_SLOTS:
  void aPositionFollowsFromThePinholeModel() {
    const StereoRig rig{
        .focal_px = 500, .focal_y_px = 500, .centre = Spot{320, 240}, .offset_px = 5, .baseline = 100, .unit_m = 0.001};
    const Position place = Rectifier(rig, {640, 480}).positionOf({{70, 140}, {.disparity_px = 20, .sigma_px = 0.25}});
    // The point is 2 m ahead, 1 m to the left and 0.4 m up.
    CAIRN_NEAR(place.depth_m, 2, 1e-12);
    CAIRN_NEAR(place.distance_m, std::sqrt(5.16), 1e-12);
    CAIRN_NEAR(place.azimuth_rad, std::atan(0.5), 1e-12);
    CAIRN_NEAR(place.elevation_rad, std::atan(0.4 / std::sqrt(5)), 1e-12);
    CAIRN_NEAR(place.sigma_m, 0.01 * place.distance_m, 1e-12);
  }

  void rectifyingPutsAPointInOneRowAtItsDistance() {
    const cv::Matx33d camera(300, 0, 165, 0, 305, 118, 0, 0, 1);
    const cv::Vec3d turn(0.02, -0.05, 0.03);
    const cv::Vec3d shift(-0.1, 0.004, 0.006);
    cv::Matx33d rotation;
    cv::Rodrigues(turn, rotation);
    const std::vector<cv::Point3d> point = {{0.3, -0.2, 1.5}};
    for (const bool fisheye : {false, true}) {
      const Lens lens{camera, {-0.2, 0.05, 0.001, -0.002}, fisheye};
      std::array<cv::Mat, 2> dots;
      std::array<std::vector<cv::Point2d>, 2> seen;
      for (const Eye eye : kEyes) {
        const double moves = eye == kRight ? 1 : 0;
        fisheye ? cv::fisheye::projectPoints(point, seen[eye], moves * turn, moves * shift, camera, lens.distortion)
                : cv::projectPoints(point, moves * turn, moves * shift, camera, lens.distortion, seen[eye]);
        dots[eye] = cv::Mat1b(240, 320);
        dots[eye].forEach<uchar>([&](uchar& level, const int* at) {
          level = cv::saturate_cast<uchar>(255 * bell(cv::norm(cv::Point2d(at[1], at[0]) - seen[eye][0]), 3));
        });
      }
      StereoRig rig = rigOfPose({{320, 240}, lens, lens}, rotation, shift);
      rig.unit_m = 1;
      Rectifier rectifier(rig, {320, 240});
      const PicturePair& rectified = rectifier.rectify({dots[kLeft], dots[kRight]});
      const auto centre = [](const cv::Mat& dot) {
        return Spot{cv::moments(dot).m10 / cv::moments(dot).m00, cv::moments(dot).m01 / cv::moments(dot).m00};
      };
      const Spot left = centre(rectified.left);
      CAIRN_NEAR(left.y, centre(rectified.right).y, 0.05);
      CAIRN_NEAR(distance(rectifier.toOriginal(left), {seen[kLeft][0].x, seen[kLeft][0].y}), 0, 0.1);
      const Position place = rectifier.positionOf({left, {.disparity_px = left.x - centre(rectified.right).x}});
      CAIRN_NEAR(place.depth_m, 1.5, 0.005);
      CAIRN_NEAR(place.azimuth_rad, std::atan(-0.2), 0.001);
    }
  }

  void aCalibrationTurnsRawPairsIntoDistances() {
    const auto load = [](size_t index) {
      NamedPair pair = boardPair(index);
      if (index == 3) pair.pictures.right = moved(pair.pictures.right, 0, 6);
      if (index == 5) pair.pictures.right.setTo(90);
      return pair;
    };
    const Calibration calibration = orThrow(calibrate(12, load, kBoard));
    QVERIFY(calibration.rms_px < 0.15);
    CAIRN_NEAR(*calibration.rig.baselineM(), 0.2, 0.002);
    QCOMPARE(std::ranges::count(calibration.views, true, &Calibration::View::used), 10);
    QVERIFY(!calibration.views[3].used && !calibration.views[5].used);

    const test::Scratch scratch;
    orThrow(saveRig(calibration.rig, scratch.path("rig.json")));
    sim::StereoHead head = smallHead();
    const sim::EyePictures pictures = head.takePictures();
    const PicturePair raw{pictures[kLeft], pictures[kRight]};
    CAIRN_CONTAINS(test::failureOf(Pipeline().process(raw)), "not rectified");
    Pipeline pipeline({}, orThrow(loadRig(scratch.path("rig.json"))));
    std::vector<double> errors;
    for (const LocatedLandmark& one : orThrow(pipeline.process(raw))) {
      errors.push_back(std::abs(one.position->distance_m / head.trueDistanceM({}, {one.pixel.x, one.pixel.y}) - 1));
    }
    QVERIFY(errors.size() >= 18);
    CAIRN_NEAR(quantile(errors, 0.5), 0, 0.04);
  }

  void aHopelessCalibrationIsRefused() {
    CAIRN_CONTAINS(test::failureOf(calibrate(
                       2, [](size_t i) { return boardPair(i); }, kBoard)),
                   "in 2 of 2 pairs, and at least 4");
    CAIRN_CONTAINS(test::failureOf(calibrate(
                       4, [](size_t i) { return boardPair(i, false); }, kBoard)),
                   "tilt");
    const auto swapped = [](size_t i) {
      NamedPair pair = boardPair(i);
      std::swap(pair.pictures.left, pair.pictures.right);
      return pair;
    };
    CAIRN_CONTAINS(test::failureOf(calibrate(5, swapped, kBoard)), "swapped");
  }

  void noDistanceComesOfAWrongSizeOrAMissingUnit() {
    const StereoRig rig{.size = {768, 576}, .focal_px = 820, .focal_y_px = 820, .baseline = 0.2, .unit_m = 1};
    CAIRN_CONTAINS(test::failureOf(Pipeline({}, rig).process(officePictures())),
                   "it is for 768 x 576, and the pictures are 384 x 288");
    const StereoRig sizeless{
        .focal_px = 820, .focal_y_px = 820, .centre = Spot{384, 288}, .baseline = 0.2, .unit_m = 1};
    CAIRN_CONTAINS(test::failureOf(Pipeline({}, sizeless).process(officePictures())), "another size");
    CAIRN_CONTAINS(
        test::failureOf(
            Pipeline({}, StereoRig{.focal_px = 410, .focal_y_px = 410, .baseline = 2.6}).process(officePictures())),
        "without a unit");
  }

  void aLengthNeedsItsUnit() {
    for (const char* text : {"60mm", " 6 CM ", "0.06m"}) CAIRN_NEAR(orThrow(parseLengthM(text)), 0.06, 1e-12);
    QCOMPARE(orThrow(parseLengthM("mm")), 0.001);
    CAIRN_CONTAINS(test::failureOf(parseLengthM("60")), "without a unit");
    for (const char* text : {"", "-6cm", "0m", "6 km", "wide"}) QVERIFY(!parseLengthM(text));
  }
};

const test::Registration<RigTest> kRigTest;

}  // namespace cairn::stereo

#include "rig_test.moc"
