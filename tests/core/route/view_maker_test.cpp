#include "core/route/view_maker.h"

#include <opencv2/imgproc.hpp>

#include "core/omni/camera/adaptation.h"
#include "core/route/follow.h"
#include "core/route/route_file.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {

class ViewMakerTest : public QObject {
  Q_OBJECT

  /// Mounted 25 degrees off the robot's front.
  static omni::Camera turnedCamera(cv::Size size) {
    omni::Camera camera = omni::SimulatedCamera::withMirror(omni::MirrorShape::kHyperbolic, size);
    camera.mirror->forward_deg = 25;
    return camera;
  }

  /// A drive of 6 m with only a mirror camera, whose pictures have this size.
  static Drive filmed(cv::Size size, const Cameras& known, uint64_t seed) {
    const Site site = Site::wing(15, 3);
    Rover rover(site, {}, site.poseAt(0), seed);
    rover.driveByHand(0, 6);
    const omni::SimulatedCamera camera(turnedCamera(size), 0.8);
    ViewMaker maker(known);
    Drive drive{rover.drive().log};
    for (size_t i = 0; i < drive.log.size(); i += 5)
      drive.views[i] = orThrow(maker.viewsOf(camera.shoot(site.scene, rover.truths()[i])));
    drive.cameras = maker.used();
    return drive;
  }

  static double shareLocated(const RoutePointer& route, const Drive& drive) {
    const Journey journey = orThrow(follow(route, drive, {.use_ranges = false}));
    const auto late = std::span(journey.fixes.begin(), journey.fixes.end()).last(journey.fixes.size() / 2);
    return static_cast<double>(std::ranges::count_if(late, &Fix::isLocated)) / static_cast<double>(late.size());
  }

  RoutePointer route_;

 private Q_SLOTS:
  void initTestCase() {
    const Route taught = orThrow(teach(filmed({240, 180}, {.omni = turnedCamera({240, 180})}, 1)));
    route_ = std::make_shared<const Route>(orThrow(decode(encode(taught), "route")));
    QVERIFY(route_->sensors().cameras.omni == turnedCamera({240, 180}));
  }

  void aRepeatSeesThroughTheTaughtMirror_data() {
    QTest::addColumn<int>("width");
    QTest::addColumn<int>("height");
    QTest::newRow("the same size") << 240 << 180;
    QTest::newRow("larger") << 320 << 240;
    QTest::newRow("smaller") << 160 << 120;
    QTest::newRow("another shape") << 384 << 216;
  }
  void aRepeatSeesThroughTheTaughtMirror() {
    QFETCH(int, width);
    QFETCH(int, height);
    CAIRN_NEAR(shareLocated(route_, filmed({width, height}, route_->cameras, 2)), 1, 0.02);
  }

  void aGuessedMirrorMissesTheTurn() {
    const auto turn_deg = [&](const Cameras& known) {
      const Journey journey = orThrow(follow(route_, filmed({240, 180}, known, 2), {.use_ranges = false}));
      return journey.fixes.back().isLocated() ? std::abs(degrees(journey.fixes.back().place.turned_rad)) : 180;
    };
    QVERIFY(turn_deg(route_->cameras) < 4 && turn_deg({}) > 10);
  }

  void aPairOfAnotherResolutionGivesTheSameLandmarks() {
    const Site site = Site::wing(15, 3);
    stereo::PicturePair pair;
    const Rover rover(site, {.stereo = true}, site.poseAt(0), 1,
                      [&](size_t, const cv::Mat&, const stereo::PicturePair& taken) { pair = taken; });
    const auto beacons_at = [&](double scale_x, double scale_y) {
      stereo::PicturePair resized;
      cv::resize(pair.left, resized.left, {}, scale_x, scale_y, cv::INTER_NEAREST);
      cv::resize(pair.right, resized.right, {}, scale_x, scale_y, cv::INTER_NEAREST);
      return ViewMaker({.stereo = Rover::stereoRig()}).viewsOf(resized.left, resized.right);
    };
    QVERIFY(orThrow(beacons_at(1, 1)).beacons.size() > 5 && orThrow(beacons_at(2, 2)) == orThrow(beacons_at(1, 1)));
    CAIRN_CONTAINS(test::failureOf(beacons_at(2, 1)), "for another size");
  }

  void aCalibratedMirrorLooksTheSameWayAtAnotherSize() {
    const omni::Mirror mirror{.shape = omni::MirrorShape::kCalibrated,
                              .centre_x_px = 319.5,
                              .centre_y_px = 249.5,
                              .inner_px = 40,
                              .outer_px = 220,
                              .polynomial = "-140 0 0.003 1e-6"};
    const cv::Mat half(240, 320, CV_8UC3);
    const omni::Camera small = orThrow(omni::adaptedTo({{640, 480}, mirror}, {&half, 1}));
    const auto before = omni::Optics(mirror).sightlineOf({420.5, 140.5}).value();
    const auto after = omni::Optics(small.mirror.value()).sightlineOf({210, 70}).value();
    CAIRN_NEAR(after.bearing_rad, before.bearing_rad, 1e-9);
    CAIRN_NEAR(after.elevation_rad, before.elevation_rad, 1e-9);
  }
};

const test::Registration<ViewMakerTest> kViewMakerTest;

}  // namespace cairn::route

#include "view_maker_test.moc"
