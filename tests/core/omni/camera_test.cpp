#include <opencv2/imgproc.hpp>

#include "core/common/random.h"
#include "core/omni/camera/mirror_finder.h"
#include "tests/core/omni/studio.h"
#include "tests/support/testing.h"

namespace cairn::omni {

class CameraTest : public QObject {
  Q_OBJECT

  /// The elevation of a ray that leaves a surface of this slope dz/dr, having come from below along (dr, dz).
  static double reflectedElevation(double dr, double dz, double slope) {
    const cv::Vec2d normal = cv::normalize(cv::Vec2d(slope, -1));
    const cv::Vec2d out = cv::Vec2d(dr, dz) - 2 * normal.dot({dr, dz}) * normal;
    return std::atan2(out[1], out[0]);
  }

  static Mirror ringOf(double inner_px, double outer_px) {
    return {.centre_x_px = 199.5, .centre_y_px = 199.5, .inner_px = inner_px, .outer_px = outer_px};
  }

 private Q_SLOTS:
  void sceneGivesTheDistanceToWallsFloorAndFurniture() {
    sim::Scene scene = sim::Scene::room(5, 4);
    scene.boxes.push_back({.centre = {{2, 3}}, .length_m = 1, .width_m = 0.4, .top_m = 0.5});
    const sim::Viewpoint eye(scene, {2, 1, 1});
    CAIRN_NEAR(eye.look({3, 0, 0}).distance_m, 3, 1e-9);
    CAIRN_NEAR(eye.look({-1, 0, 0}).distance_m, 2, 1e-9);
    CAIRN_NEAR(eye.look({0, -1, 0}).distance_m, 1, 1e-9);
    CAIRN_NEAR(eye.look({1, 0, -1}).distance_m, std::sqrt(2), 1e-9);
    CAIRN_NEAR(eye.look({0, 0, 1}).distance_m, 1.5, 1e-9);
    CAIRN_NEAR(eye.look({0, 1.8, -0.7}).distance_m, std::hypot(1.8, 0.7), 1e-9);
    CAIRN_NEAR(eye.look({0, 2, -0.5}).distance_m, std::hypot(2, 0.5), 1e-9);
    CAIRN_NEAR(eye.look({3, 1, 0.3}).colour.grey(), sim::Viewpoint(scene, {4, 3, 2}).look({1, -1, -0.7}).colour.grey(),
               1e-4);
  }

  // The camera sits in the outer focus of z^2 / a^2 - r^2 / b^2 = 1, and each ray is reflected by hand.
  void hyperboloidFollowsTheLawOfReflection() {
    const double a = 28;
    const double b = 23;
    const double c = std::hypot(a, b);
    const auto trace = [&](double r) {
      const double z = a * std::sqrt(1 + r * r / (b * b));
      return std::pair(600 * r / (z + c), reflectedElevation(r, z + c, a * a * r / (b * b * z)));
    };
    const auto [rim_px, rim_rad] = trace(30);
    const Optics optics(
        {.shape = MirrorShape::kHyperbolic, .outer_px = rim_px, .rim_deg = degrees(rim_rad), .eccentricity = c / a});
    for (const double r : {2.0, 9.0, 17.0, 26.0}) {
      const auto [radius_px, elevation_rad] = trace(r);
      CAIRN_NEAR(optics.elevationAt(radius_px), elevation_rad, 1e-9);
      CAIRN_NEAR(optics.radiusAt(elevation_rad), radius_px, 1e-5);
    }
  }

  void coneFollowsTheLawOfReflection() {
    const auto elevation_at = [](double radius_px) {
      return reflectedElevation(radius_px, 500, std::tan(radians(35)));
    };
    const Optics optics(
        {.shape = MirrorShape::kConical, .outer_px = 240, .rim_deg = degrees(elevation_at(240)), .cone_deg = 35});
    for (const double radius_px : {10.0, 100.0, 200.0})
      CAIRN_NEAR(optics.elevationAt(radius_px), elevation_at(radius_px), 1e-9);
  }

  // Rows are 300 + 1.02 x + 0.01 y and columns 400 - 0.03 x + y. Here x = 60 and y = 80, so rho = 100 and z = -50.
  void calibratedMirrorFollowsItsPolynomialAndAffineTerms() {
    const Optics optics({.shape = MirrorShape::kCalibrated,
                         .centre_x_px = 400,
                         .centre_y_px = 300,
                         .outer_px = 200,
                         .polynomial = "-100 0 0.005",
                         .affine = "1.02 0.01 -0.03"});
    const Sightline line = *optics.sightlineOf({478.2, 362});
    CAIRN_NEAR(line.elevation_rad, std::atan(-0.5), 1e-9);
    CAIRN_NEAR(line.bearing_rad, std::atan2(80, -60), 1e-9);
    CAIRN_NEAR(cv::norm(optics.pixelAt(line.bearing_rad, 100) - cv::Point2d(478.2, 362)), 0, 1e-9);
  }

  void impossibleMirrorsAreRefused() {
    const auto failure = [](const Mirror& mirror) { return test::failureOf(Unwrapper::of({{400, 400}, mirror}, 120)); };
    CAIRN_CONTAINS(failure(ringOf(100, 90)), "outer radius");
    CAIRN_CONTAINS(failure({.centre_x_px = 5000, .centre_y_px = 5000, .outer_px = 100}), "outside the image");
    CAIRN_CONTAINS(failure({.shape = MirrorShape::kHyperbolic, .outer_px = 100, .rim_deg = 50, .eccentricity = 4}),
                   "cannot look");
    CAIRN_CONTAINS(failure({.shape = MirrorShape::kCalibrated, .outer_px = 100}), "polynomial");
    CAIRN_CONTAINS(failure({.outer_px = 100, .struts = "left"}), "'left'");
  }

  // A person at the robot's left must appear a quarter of the way in, whatever the mirror and its mounting.
  void everyMountingUnwrapsToThePersonsView() {
    sim::Scene scene = sim::Scene::room(6, 6);
    scene.boxes.push_back({.centre = {{3, 4}}, .length_m = 0.3, .width_m = 0.1, .top_m = 2.4});
    Random random(3);
    for (const MirrorShape shape : {MirrorShape::kPolar, MirrorShape::kConical, MirrorShape::kHyperbolic}) {
      Camera camera = SimulatedCamera::withMirror(shape, {240, 200});
      camera.mirror->forward_deg = random.uniform(-180, 180);
      camera.mirror->flipped = shape == MirrorShape::kConical;
      camera.mirror->centre_up = shape == MirrorShape::kPolar;
      const Unwrapper unwrapper = orThrow(Unwrapper::of(camera, 120));
      const SimulatedCamera lens(camera, 1);
      const cv::Mat with = orThrow(unwrapper.unwrap(lens.shoot(scene, {{3, 3}})));
      cv::Mat change;
      cv::absdiff(with, orThrow(unwrapper.unwrap(lens.shoot(sim::Scene::room(6, 6), {{3, 3}}))), change);
      cv::cvtColor(change, change, cv::COLOR_RGB2GRAY);
      const cv::Moments moments = cv::moments(change > 8, true);
      CAIRN_NEAR(moments.m10 / moments.m00, 29.5, 0.6);
      QVERIFY(cv::mean(with.row(0))[1] > cv::mean(with.row(with.rows - 1))[1] + 30);
    }
  }

  void fineStripesUnwrapToTheirMean() {
    for (const int period_px : {2, 3, 5}) {
      cv::Mat1b stripes(400, 400);
      for (int x = 0; x < stripes.cols; ++x) stripes.col(x) = x % period_px == 0 ? 240 : 0;
      const cv::Mat panorama = orThrow(orThrow(Unwrapper::of({{400, 400}, ringOf(120, 195)}, 48)).unwrap(stripes));
      QVERIFY(cv::norm(panorama, cv::Mat(panorama.size(), CV_8UC1, 240.0 / period_px), cv::NORM_INF) < 14);
    }
  }

  void strutsAndTheFrameAreHiddenAndFilled() {
    Mirror mirror = ringOf(40, 230);
    mirror.struts = "90:30";
    cv::Mat1b image(400, 400, 200);
    cv::ellipse(image, {200, 200}, {300, 300}, 0, -10, 10, 0, cv::FILLED);
    const Unwrapper unwrapper = orThrow(Unwrapper::of({image.size(), mirror}, 120));
    const int middle = unwrapper.size().height / 2;
    QCOMPARE(cv::countNonZero(unwrapper.hidden().row(middle)), 10);
    QVERIFY(unwrapper.hidden().at<uint8_t>(middle, 30) != 0);
    QVERIFY(unwrapper.hidden().at<uint8_t>(0, 60) != 0);
    QCOMPARE(cv::countNonZero(orThrow(unwrapper.unwrap(image)).row(middle) != 200), 0);
    CAIRN_CONTAINS(test::failureOf(unwrapper.unwrap(cv::Mat1b(300, 400))), "400 x 300");
  }

  void findsARimThatIsCutOffAndItsStrut() {
    const Mirror truth{.shape = MirrorShape::kHyperbolic,
                       .centre_x_px = 171.3,
                       .centre_y_px = 104.6,
                       .inner_px = 27,
                       .outer_px = 133,
                       .struts = "200:14"};
    const SimulatedCamera lens({{320, 240}, truth}, 1);
    const Studio studio;
    std::vector<cv::Mat> images;
    for (const double x_m : {1.5, 3.0, 4.0}) images.push_back(lens.shoot(studio.scene, {{x_m, 2}, x_m}, 3));
    const Mirror found = orThrow(findMirror(images));
    CAIRN_NEAR(found.centre_x_px, 171.3, 1);
    CAIRN_NEAR(found.centre_y_px, 104.6, 1);
    CAIRN_NEAR(found.inner_px, 27, 2);
    CAIRN_NEAR(found.outer_px, 133, 2);
    const std::vector<Strut> struts = parseStruts(found.struts);
    QCOMPARE(struts.size(), size_t{1});
    CAIRN_NEAR(struts[0].angle_deg, 200, 2);
    CAIRN_NEAR(struts[0].width_deg, 17, 3);
    QCOMPARE(orThrow(findMirror(images, {.centre_x_px = 171, .centre_y_px = 105})).centre_x_px, 171.0);
  }

  void saysWhenThereIsNoMirror() {
    cv::Mat noise(120, 160, CV_8UC1);
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 255);
    CAIRN_CONTAINS(test::failureOf(findMirror({&noise, 1})), "no mirror");
  }

  void straightEdgesAreNoRimAndOnlyPanoramasAreTakenForThem() {
    // Doorways within doorways, as down a corridor.
    cv::Mat corridor(240, 320, CV_8U, cv::Scalar(40));
    for (int inset = 6; inset < 110; inset += 6)
      corridor({40 + inset, inset, 240 - 2 * inset, 240 - 2 * inset}) = 40 + 5 * (inset % 36);
    CAIRN_CONTAINS(test::failureOf(findMirror({&corridor, 1})), "no mirror");
    const auto is_panorama = [](int width, double waves) {
      cv::Mat image(100, width, CV_8U);
      for (int x = 0; x < width; ++x) image.col(x) = 128 + 100 * std::cos(2 * kPi * waves * x / width);
      return arePanoramas({&image, 1});
    };
    QVERIFY(is_panorama(200, 0.5) && is_panorama(400, 1));
    QVERIFY(!is_panorama(178, 1) && !is_panorama(330, 0.5));
  }
};

const test::Registration<CameraTest> kCameraTest;

}  // namespace cairn::omni

#include "camera_test.moc"
