#include "core/common/statistics.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

const Lesson& lessonFor(bool laser) {
  static const Lesson kSonar(Site::wing(30, 3), 30);
  static const Lesson kLaser(Site::wing(30, 3), 30, {.laser = true});
  return laser ? kLaser : kSonar;
}

size_t locatedIn(const Journey& journey) {
  return static_cast<size_t>(std::ranges::count_if(journey.fixes, &Fix::isLocated));
}

RangeLog firstRecords(const RangeLog& log, size_t count, bool with_headings = true) {
  RangeLog part(log.rig());
  for (size_t i = 0; i < count; ++i) {
    with_headings ? part.append(log.rangesM(i), log.pose(i)) : part.append(log.rangesM(i), log.travelM()[i]);
  }
  return part;
}

void addRangeSensors() {
  QTest::addColumn<bool>("laser");
  QTest::newRow("sonar") << false;
  QTest::newRow("laser") << true;
}

}  // namespace

class LocatorTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void findsTheRobotFromAnUnknownStart_data() { addRangeSensors(); }
  void findsTheRobotFromAnUnknownStart() {
    QFETCH(const bool, laser);
    const Lesson& lesson = lessonFor(laser);
    const AtlasPointer atlas = lesson.atlas();
    for (const double start_m : {2.0, 11.0, 19.0}) {
      const Rover rover = lesson.driven(lesson.site, start_m, start_m + 9);
      const Journey journey = orThrow(follow(atlas, rover.drive()));
      QVERIFY(journey.fixes[nearestIndex(journey.log.travelM(), 5.0)].isLocated());
      QVERIFY(summarise(lesson.errorsM(journey, rover)).most < 0.25);
      const Fix& last = journey.fixes.back();
      const Pose offset = lesson.teacher.truths()[last.place.taught_record].toInner(rover.truths().back());
      CAIRN_NEAR(offset.position.x_m, 0, 3 * last.spread.along_m + 0.04);
      CAIRN_NEAR(last.place.side_m, offset.position.y_m, 0.06);
      CAIRN_NEAR(last.place.turned_rad, offset.heading_rad, radians(4));
    }
  }

  void tellsOffsetAndTurnOfAStandingRobot() {
    const Lesson& lesson = lessonFor(true);
    for (const double turn_deg : {20.0, -150.0}) {
      Rover rover(lesson.site, lesson.outfit, lesson.teacher.truths()[60].toOuter(Pose{{0, -0.3}, radians(turn_deg)}),
                  5);
      for (int i = 0; i < 120; ++i) rover.step({0, 0.5});
      const Fix fix = orThrow(follow(lesson.atlas(), rover.drive())).fixes.back();
      QVERIFY2(fix.isLocated(), fmt::format("turned {}: {} m with probability {} and support {}", turn_deg,
                                            fix.place.route_m, fix.probability, fix.support_per_m[locate::kRanges])
                                    .c_str());
      const Pose truth = lesson.teacher.truths()[60].toInner(rover.truths().back());
      CAIRN_NEAR(fix.place.side_m, -0.3, 0.04);
      CAIRN_NEAR(wrapped(fix.place.turned_rad - truth.heading_rad), 0, radians(8));
    }
  }

  void laterRecordsChangeNoEarlierAnswer() {
    const Lesson& lesson = lessonFor(false);
    const RangeLog log = lesson.driven(lesson.site, 4, 12).drive().log;
    const AtlasPointer atlas = lesson.atlas();
    Follower live(atlas, log.rig());
    for (size_t count = 1; count < log.size(); count += 37) live.catchUp({firstRecords(log, count)});
    live.catchUp({log});
    QCOMPARE(toCsv(fixTable(live.journey())), toCsv(fixTable(orThrow(follow(atlas, {log})))));
  }

  void keepsSearchingInABareCorridor_data() { addRangeSensors(); }
  void keepsSearchingInABareCorridor() {
    QFETCH(const bool, laser);
    const Lesson lesson(Site::bareCorridor(25), 25, {.laser = laser});
    const Journey journey = orThrow(follow(lesson.atlas(), lesson.driven(lesson.site, 6, 16).drive()));
    QVERIFY(std::ranges::all_of(journey.fixes, [](const Fix& fix) { return fix.status == Status::kSearching; }));
  }

  void keepsSearchingInAnotherBuilding_data() { addRangeSensors(); }
  void keepsSearchingInAnotherBuilding() {
    QFETCH(const bool, laser);
    const Lesson& lesson = lessonFor(laser);
    const AtlasPointer atlas = lesson.atlas();
    // Every wing is as wide as the taught one, and has the same corners.
    for (uint64_t seed = 4; seed < 12; ++seed) {
      const Journey journey = orThrow(follow(atlas, lesson.driven(Site::wing(30, seed), 3, 15).drive()));
      QVERIFY(!journey.fixes.back().isLocated());
      QCOMPARE(locatedIn(journey), 0U);
    }
  }

  void isLostWhenCarriedAndThenFoundAgain_data() { addRangeSensors(); }
  void isLostWhenCarriedAndThenFoundAgain() {
    QFETCH(const bool, laser);
    const Lesson& lesson = lessonFor(laser);
    Rover rover = lesson.driven(lesson.site, 1, 8);
    const size_t carried = rover.truths().size();
    rover.place(lesson.site.poseAt(20));
    rover.driveByHand(20, 25);
    const Journey journey = orThrow(follow(lesson.atlas(), rover.drive()));
    QVERIFY(journey.fixes[carried - 1].isLocated());
    QVERIFY(std::ranges::any_of(journey.fixes, [](const Fix& fix) { return fix.status == Status::kLost; }));
    QVERIFY(journey.fixes.back().isLocated());
    QVERIFY(lesson.errorsM(journey, rover).back() < 0.15);
  }

  void noticesBeingCarriedWhileItStands() {
    const Lesson& lesson = lessonFor(true);
    Rover rover = lesson.driven(lesson.site, 1, 6);
    const size_t carried = rover.truths().size();
    rover.place(Pose{lesson.site.poseAt(20).position, 1});
    for (int i = 0; i < 40; ++i) rover.step({});
    const Journey journey = orThrow(follow(lesson.atlas(), rover.drive()));
    QVERIFY(journey.fixes[carried - 1].isLocated());
    CAIRN_NEAR(journey.fixes[carried - 1].place.route_m, 6, 0.5);
    const auto is_lost = [](const Fix& fix) { return fix.status == Status::kLost; };
    QVERIFY(std::any_of(journey.fixes.begin() + carried, journey.fixes.begin() + carried + 25, is_lost));
    QVERIFY(!journey.fixes.back().isLocated() || journey.fixes.back().place.route_m > 15);
  }

  void aHintLocatesAStandingRobot() {
    const Lesson& lesson = lessonFor(false);
    Rover rover(lesson.site, lesson.outfit, lesson.site.poseAt(5), 5);
    for (int i = 0; i < 30; ++i) rover.step({});
    Follower follower(lesson.atlas(), rover.drive().log.rig());
    follower.hint(5);
    follower.catchUp(rover.drive());
    QCOMPARE(locatedIn(follower.journey()), rover.truths().size());
    CAIRN_NEAR(follower.locator().fix().place.route_m, 5, 0.3);
  }

  void aLoopIsKnownAndFollowedAcrossItsSeam() {
    QVERIFY(!lessonFor(true).atlas()->isLoop());
    const Site site = Site::wing(30, 3);
    Rover rover(site, {.laser = true}, site.poseAt(4).toOuter(Pose{{0, -0.7}, 0}), 1);
    const auto drive_round = [&] {
      for (int i = 0; i < 157; ++i) rover.step({0.28, 0.4});
    };
    drive_round();
    const AtlasPointer atlas = Atlas::of(std::make_shared<const Route>(orThrow(teach(rover.drive()))));
    QVERIFY(atlas->isLoop());
    drive_round();
    Follower follower(atlas, rover.drive().log.rig());
    follower.hint(0);
    follower.catchUp(rover.drive());
    const Journey journey = follower.journey();
    QCOMPARE(locatedIn(journey), journey.fixes.size());
    CAIRN_NEAR(journey.fixes[157 + 78].place.route_m, atlas->route().lengthM() / 2, 0.3);
  }

  void locatesAlongTheRouteWithoutHeadings() {
    const Lesson& lesson = lessonFor(false);
    const Rover rover = lesson.driven(lesson.site, 5, 20);
    const RangeLog log = firstRecords(rover.drive().log, rover.truths().size(), false);
    const Journey journey = orThrow(follow(std::make_shared<const Route>(lesson.route), {log}));
    const Fix& last = journey.fixes.back();
    QVERIFY(last.isLocated());
    QVERIFY(length(lesson.teacher.truths()[last.place.taught_record].position - rover.truths().back().position) < 0.4);
    QCOMPARE(fixTable(journey).row(log.size() - 1)[4].text(), "");
  }

  void keepsSearchingInAnotherBuildingWithoutHeadings() {
    const Lesson& lesson = lessonFor(false);
    const auto route = std::make_shared<const Route>(lesson.route);
    for (uint64_t seed = 4; seed < 12; ++seed) {
      const RangeLog log = lesson.driven(Site::wing(30, seed), 3, 15).drive().log;
      QCOMPARE(locatedIn(orThrow(follow(route, {firstRecords(log, log.size(), false)}))), 0U);
    }
  }

  void eitherRangeSensorFollowsARouteOfTheOther_data() { addRangeSensors(); }
  void eitherRangeSensorFollowsARouteOfTheOther() {
    QFETCH(const bool, laser);
    const Lesson& lesson = lessonFor(!laser);
    const Rover rover = lessonFor(laser).driven(lesson.site, 2, 12);
    const Journey journey = orThrow(follow(lesson.atlas(), rover.drive()));
    QVERIFY(journey.fixes.back().isLocated());
    QVERIFY(lesson.errorsM(journey, rover).back() < 0.25);
  }

  void eachCameraIsEnough() {
    const Lesson lesson(Site::wing(10, 5), 10, {.panorama = true, .stereo = true});
    const Rover rover = lesson.driven(lesson.site, 2, 8);
    const AtlasPointer atlas = lesson.atlas();
    for (const bool panorama : {true, false}) {
      const Settings settings{.use_ranges = false, .use_panoramas = panorama, .use_stereo = !panorama};
      const Journey journey = orThrow(follow(atlas, rover.drive(), settings));
      QVERIFY(2 * locatedIn(journey) > journey.fixes.size());
      QVERIFY(summarise(lesson.errorsM(journey, rover)).mean < 0.08);
      QVERIFY(std::isnan(journey.fixes.back().support_per_m[locate::kRanges]));
      QCOMPARE(locatedIn(orThrow(follow(atlas, lesson.driven(Site::wing(10, 6), 2, 6).drive(), settings))), 0U);
    }
  }

  void flagsAMovedBoxAndNothingElse() {
    const Lesson& lesson = lessonFor(true);
    const AtlasPointer atlas = lesson.atlas();
    const auto imagined = orThrow(follow(atlas, lesson.driven(lesson.site, 0, 14).drive())).changes;
    QVERIFY2(imagined.empty(), toCsv(changeTable(imagined)).c_str());
    const Site changed = lesson.site.withBoxMoved(0);
    const auto changes = orThrow(follow(atlas, lesson.driven(changed, 0, 14).drive())).changes;
    const auto is_at = [&](Difference::Kind kind, const Site& site) {
      return std::ranges::any_of(changes, [&](const Change& change) {
        return change.kind == kind &&
               length(Point{change.route_m, change.side_m} - site.scene.boxes[0].centre.position) < 0.5;
      });
    };
    QVERIFY(is_at(Difference::Kind::kAppeared, changed));
    QVERIFY(is_at(Difference::Kind::kVanished, lesson.site));
    QVERIFY(changes.size() <= 3);
  }

  void sonarsFlagAMovedBoxButNothingOnTheTaughtDrive() {
    const Lesson& lesson = lessonFor(false);
    const AtlasPointer atlas = lesson.atlas();
    const auto imagined = orThrow(follow(atlas, lesson.teacher.drive())).changes;
    QVERIFY2(imagined.empty(), toCsv(changeTable(imagined)).c_str());
    const Site changed = lesson.site.withBoxMoved(0);
    const auto changes = orThrow(follow(atlas, lesson.driven(changed, 0, 14).drive())).changes;
    QVERIFY(std::ranges::any_of(changes, [&](const Change& change) {
      return change.kind == Difference::Kind::kAppeared &&
             length(Point{change.route_m, change.side_m} - changed.scene.boxes[0].centre.position) < 0.5;
    }));
  }

  void announcesEachMarkOnce() {
    Lesson lesson = lessonFor(true);
    for (const RouteMark& mark : {RouteMark{"behind", 1}, {"door", 8}, {"printer", 10}, {"ahead", 20}})
      orThrow(lesson.route.addMark(mark));
    const Journey journey = orThrow(follow(lesson.atlas(), lesson.driven(lesson.site, 3, 14).drive()));
    std::vector<size_t> passed;
    for (const Fix& fix : journey.fixes) {
      for (size_t i = fix.first_mark; i < fix.end_mark; ++i) {
        passed.push_back(i);
        CAIRN_NEAR(fix.place.route_m, lesson.route.marks[i].route_m, 0.15);
      }
    }
    QCOMPARE(passed, (std::vector<size_t>{1, 2}));
  }

  void refusesADriveWithoutACommonSensor() {
    const Lesson& lesson = lessonFor(false);
    CAIRN_CONTAINS(test::failureOf(follow(lesson.atlas(), lesson.teacher.drive(), {.use_ranges = false})),
                   "no sensor in use");
  }
};

const test::Registration<LocatorTest> kLocatorTest;

}  // namespace cairn::route

#include "locator_test.moc"
