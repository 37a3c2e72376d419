#include "core/navigate/repeat/live_views.h"

#include "core/navigate/repeat/repeater.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

/// A rover whose pictures go through a live camera's feed.
struct FilmedRover {
  FilmedRover(const Site& site, const Outfit& outfit, const Pose& start, uint64_t seed,
              const std::function<void(FilmedRover&)>& set_up = {})
      : rover(site, outfit, start, seed, [this](size_t, const cv::Mat& panorama, const stereo::PicturePair& pair) {
          taken = panorama.empty() ? LiveFrame{pair.left, pair.right} : LiveFrame{panorama};
        }) {
    if (set_up) set_up(*this);
    publish();
  }

  void step(const Velocity& velocity) {
    rover.step(velocity);
    if (taken) publish();
  }

  /// From now on its pictures come through a mirror that is mounted 25 degrees off its front.
  omni::Camera lookThroughTurnedMirror(const Site& site, cv::Size size) {
    omni::Camera camera = omni::SimulatedCamera::withMirror(omni::MirrorShape::kHyperbolic, size);
    camera.mirror->forward_deg = 25;
    mirror.emplace(camera, 0.8);
    scene = &site.scene;
    return camera;
  }

  /// Waits until the views' thread has dealt with the picture, so that the test is the same on any machine.
  void publish() {
    if (mirror) taken->picture = mirror->shoot(*scene, rover.truths().back());
    // A little apart, as a standing robot's views are renewed only twice a second.
    taken->time_s = log().timesS().back() + 1e-6 * static_cast<double>(log().size());
    taken->odometry = odometry();
    feed->publish(*std::exchange(taken, std::nullopt));
    if (!QTest::qWaitFor([this] { return watcher(odometry()).has_value(); }, 30'000))
      throw Error("no views came: {}", views->failure());
  }
  [[nodiscard]] const RangeLog& log() const { return rover.drive().log; }
  [[nodiscard]] Pose odometry() const { return log().pose(log().size() - 1); }

  std::shared_ptr<FrameFeed> feed = std::make_shared<FrameFeed>();
  std::shared_ptr<LiveViews> views = std::make_shared<LiveViews>(feed, Cameras{.stereo = Rover::stereoRig()});
  Repeater::Eyes watcher = views->eyes();
  std::optional<LiveFrame> taken;
  std::optional<omni::SimulatedCamera> mirror;
  const sim::Scene* scene = nullptr;
  Rover rover;
};

}  // namespace

class LiveViewsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void liveCamerasAloneTeachAndRepeat_data() {
    QTest::addColumn<bool>("is_pair");
    QTest::newRow("panorama") << false;
    QTest::newRow("stereo") << true;
  }
  void liveCamerasAloneTeachAndRepeat() {
    QFETCH(bool, is_pair);
    const Outfit outfit{.panorama = !is_pair, .stereo = is_pair};
    const Site site = Site::wing(15, 3);
    FilmedRover teacher(site, outfit, site.poseAt(0), 1);
    for (int step = 0; step < 100; ++step) teacher.step({0.4, 0});
    Drive drive{teacher.log()};
    teacher.views->addTo(drive);
    const auto atlas = Atlas::of(std::make_shared<const Route>(orThrow(teach(drive))));

    FilmedRover pupil(site, outfit, site.poseAt(0.3).toOuter(Pose{{0, 0.2}, radians(-6)}), 2);
    Repeater pilot(atlas, {.use_ranges = false}, {}, pupil.views->eyes());
    Steering steering;
    for (int step = 0; step < 600 && steering.ending.empty(); ++step) {
      pupil.step(steering.velocity);
      steering = pilot.steer({pupil.log(), pupil.odometry(), pupil.log().timesS().back(), Rover::kBody, {0.4, 0.8}});
    }
    CAIRN_CONTAINS(QString::fromStdString(steering.ending), "reached the end");
    CAIRN_NEAR(length(pupil.rover.truths().back().position - teacher.rover.truths().back().position), 0, 0.1);
  }

  void aLiveRepeatSeesThroughTheTaughtMirrorAtAnyResolution() {
    const Site site = Site::wing(15, 3);
    FilmedRover teacher(site, {.panorama = true}, site.poseAt(0), 1, [&](FilmedRover& it) {
      it.views->expect({.omni = it.lookThroughTurnedMirror(site, {240, 180})});
    });
    for (int step = 0; step < 100; ++step) teacher.step({0.4, 0});
    Drive drive{teacher.log()};
    teacher.views->addTo(drive);
    const auto atlas = Atlas::of(std::make_shared<const Route>(orThrow(teach(drive))));

    FilmedRover pupil(site, {.panorama = true}, site.poseAt(0.3).toOuter(Pose{{0, 0.2}, radians(-6)}), 2,
                      [&](FilmedRover& it) {
                        it.lookThroughTurnedMirror(site, {160, 120});
                        it.views->expect(atlas->route().cameras);
                      });
    Repeater pilot(atlas, {.use_ranges = false}, {}, pupil.views->eyes());
    Steering steering;
    for (int step = 0; step < 600 && steering.ending.empty(); ++step) {
      if (step == 50) pupil.lookThroughTurnedMirror(site, {320, 240});
      pupil.step(steering.velocity);
      steering = pilot.steer({pupil.log(), pupil.odometry(), pupil.log().timesS().back(), Rover::kBody, {0.4, 0.8}});
    }
    CAIRN_CONTAINS(QString::fromStdString(steering.ending), "reached the end");
    CAIRN_NEAR(length(pupil.rover.truths().back().position - teacher.rover.truths().back().position), 0, 0.1);
  }

  void anOpenCvExceptionIsReported() {
    const auto feed = std::make_shared<FrameFeed>();
    const LiveViews views(feed, {.stereo = Rover::stereoRig()});
    const cv::Mat1i unresizable(Rover::stereoRig().size * 2);
    feed->publish({.picture = unresizable, .right = unresizable, .odometry = Pose()});
    QVERIFY(QTest::qWaitFor([&] { return views.failure().starts_with("OpenCV failed"); }, 30'000));
  }
};

const test::Registration<LiveViewsTest> kLiveViewsTest;

}  // namespace cairn::route

#include "live_views_test.moc"
