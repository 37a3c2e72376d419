#include "core/navigate/repeat/course.h"
#include "core/route/route_file.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

struct Manoeuvre {
  Velocity velocity;
  double duration_s;
};

/// With flawless odometry and one sensor.
Route routeOf(const std::vector<Manoeuvre>& manoeuvres) {
  RangeLog log(Rig{.sensors = {{"left", {{}, kPi / 2}}}});
  Pose pose;
  const auto record = [&] { log.append(std::array{1.0F}, pose, 0.05 * static_cast<double>(log.size())); };
  record();
  for (const Manoeuvre& manoeuvre : manoeuvres) {
    for (long step = std::lround(manoeuvre.duration_s / 0.05); step > 0; --step) {
      pose = movedOn(pose, manoeuvre.velocity, 0.05);
      record();
    }
  }
  return orThrow(teach({log}));
}

Chain chainOf(const std::vector<Manoeuvre>& manoeuvres) {
  return Chain(std::make_shared<const Route>(routeOf(manoeuvres)));
}

}  // namespace

class RouteTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aPlaceOnACircleIsItsArcAndRadius() {
    // Radius 2 m, about (0, 2).
    const Chain chain = chainOf({{{0.4, 0.2}, 15}});
    Random random(1);
    for (int trial = 0; trial < 50; ++trial) {
      const double angle_rad = random.uniform(0.2, 2.8);
      const double inward_m = random.uniform(-0.4, 0.4);
      const Pose pose{Point{0, 2} + (2 - inward_m) * unitVector(angle_rad - kPi / 2), angle_rad + 0.1};
      const PathPosition place = chain.positionOf(pose, chain.nearestNode(pose, 0));
      CAIRN_NEAR(place.route_m, 2 * angle_rad, 0.02);
      CAIRN_NEAR(place.side_m, inward_m, 0.005);
      CAIRN_NEAR(place.turned_rad, 0.1, 0.01);
      CAIRN_NEAR(static_cast<double>(place.taught_record), angle_rad / 0.01, 1.5);
    }
  }

  void headingTellsTheWayOutFromTheWayBack() {
    const Chain chain = chainOf({{{0.4, 0}, 10}, {{0, kPi / 4}, 4}, {{0.4, 0}, 10}});
    CAIRN_NEAR(chain.routeM(chain.nearestNode({{3, 0}, 0}, 0)), 3, 0.1);
    CAIRN_NEAR(chain.routeM(chain.nearestNode({{3, 0}, kPi}, 0)), 5, 0.1);
  }

  void stretchesKeepTheirBehaviourAndBlendWhereTheyMeet() {
    const Chain chain = chainOf({{{0.4, 0}, 5}, {{}, 3}, {{0.2, 0.2}, 10}});
    const auto legs = courseBetween(chain, 0, 4, 1);
    QCOMPARE(legs.size(), 1U);
    QCOMPARE(legs[0].stretches.size(), 2U);
    for (const auto& [at_m, speed, curvature] :
         {std::array{1.0, 0.4, 0.0}, {2.0, 0.3, 0.5}, {2.1, 0.25, 0.75}, {3.0, 0.2, 1.0}}) {
      CAIRN_NEAR(legs[0].behaviourAt(at_m, 0.4).speed_m_per_s, speed, 0.005);
      CAIRN_NEAR(legs[0].behaviourAt(at_m, 0.4).curvature_rad_per_m, curvature, 0.02);
    }
  }

  void turnsOnTheSpotAndReversingEndALeg() {
    const Chain chain = chainOf({{{0.4, 0}, 5}, {{0, 0.5}, 3}, {{0.4, 0}, 5}, {{-0.2, 0}, 5}});
    const auto legs = courseBetween(chain, 0, chain.route().lengthM(), 1);
    QCOMPARE(legs.size(), 3U);
    QVERIFY(!legs[1].reverses && legs[2].reverses);
    CAIRN_NEAR(legs[2].lengthM(), 1, 0.1);
    const auto back = courseBetween(chain, 1.5, 0.5, 1);
    QCOMPARE(back.size(), 1U);
    QVERIFY(!back[0].reverses);
    CAIRN_NEAR(std::abs(back[0].poses[0].heading_rad), kPi, 1e-9);
  }

  void aLaserCorrectsTheTaughtHeading() {
    const Lesson lesson(Site::wing(20, 2), 20, {.laser = true});
    RangeLog veering(lesson.teacher.drive().log.rig());
    const std::vector<Pose>& truths = lesson.teacher.truths();
    Pose odometry;
    for (size_t i = 0; i < truths.size(); ++i) {
      if (i > 0) odometry = odometry.toOuter(truths[i - 1].toInner(truths[i])).toOuter(Pose{{}, 0.002});
      veering.append(lesson.teacher.drive().log.rangesM(i), odometry);
    }
    const Chain chain(std::make_shared<const Route>(orThrow(teach({veering}))));
    QVERIFY(length(odometry.position - truths.back().position) > 3);
    QVERIFY(length(chain.poses().back().position - truths.back().position) < 0.3);
  }

  void keepsScansOnlyWhereAsked() {
    const Lesson sparse(Site::wing(20, 2), 20, {}, {.scan_spacing_m = 2});
    QCOMPARE(sparse.route.scanCount(), 10U);
    const Route selected = orThrow(teach(sparse.teacher.drive(), {.keep = Keep::kLandmarks}));
    QVERIFY(selected.scanCount() > 3);
    for (const Node& node : selected.nodes) {
      const auto is_here = [&](const RangeLandmark& landmark) {
        return std::abs(landmark.route_m - node.route_m) < 0.1;
      };
      QVERIFY(node.ranges_m.empty() || std::ranges::any_of(selected.landmarks, is_here));
    }
  }

  void aFileHoldsAllOfARoute() {
    Lesson lesson(Site::wing(8, 2), 2, {.panorama = true, .stereo = true});
    orThrow(lesson.route.addMark({"Tür \"7\", <b>", 1.25}));
    const std::string content = encode(lesson.route);
    const Route read = orThrow(decode(content, "route"));
    QVERIFY(encode(read) == content);
    QVERIFY(read.marks == lesson.route.marks);
    QVERIFY(read.skylineCount() > 2 && read.beaconCount() > 20 && read.rig.simulated);
    QVERIFY(read.nodes[0].views.skyline == lesson.route.nodes[0].views.skyline);
    CAIRN_NEAR(read.nodes[5].ranges_m[0], lesson.route.nodes[5].ranges_m[0], 0.0006);
  }

  void aDamagedOrNewerFileIsRefused() {
    const std::string content = encode(routeOf({{{0.4, 0}, 5}}));
    Random random(2);
    for (int trial = 0; trial < 100; ++trial) {
      QVERIFY(!decode(content.substr(0, random.below(content.size())), "cut"));
      std::string changed = content;
      changed[content.size() - 1 - random.below(content.size() - content.find('\0') - 1)] ^= 4;
      CAIRN_CONTAINS(test::failureOf(decode(changed, "a.route")), "a.route: the route is damaged");
    }
    std::string newer = content;
    newer[newer.find_first_of("123456789", newer.find("version"))] = '9';
    CAIRN_CONTAINS(test::failureOf(decode(newer, "a.route")), "newer");
  }

  void marksMustBeNamedApartAndLieOnTheRoute() {
    Route route = routeOf({{{0.4, 0}, 5}});
    QVERIFY(route.addMark({"door", 1}));
    CAIRN_CONTAINS(test::failureOf(route.addMark({"door", 1.5})), "already");
    CAIRN_CONTAINS(test::failureOf(route.addMark({"far", 3})), "runs from 0 to 2.00 m");
    CAIRN_CONTAINS(test::failureOf(route.markNamed("desk")), "it has door");
  }
};

const test::Registration<RouteTest> kRouteTest;

}  // namespace cairn::route

#include "route_test.moc"
