#include "app/experiments/route/trials.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {
namespace {

const Lesson& sonarLesson() {
  static const Lesson kLesson(Site::wing(25, 7), 25);
  return kLesson;
}

const Lesson& laserLesson() {
  static const Lesson kLesson(Site::wing(25, 7), 25, {.laser = true});
  return kLesson;
}

double gapM(const Pose& a, const Pose& b) { return length(a.position - b.position); }

}  // namespace

class RepeatTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void endsWhereItWasTaughtDespiteDriftAndAMovedBox() {
    const Lesson& lesson = sonarLesson();
    const AtlasPointer atlas = lesson.atlas();
    for (const uint64_t seed : {2U, 3U, 4U}) {
      Rover rover = lesson.roverAt(lesson.site.withBoxMoved(1), 0.1, seed);
      const Repeat repeat = repeatWith(rover, atlas, {}, {}, 0);
      CAIRN_CONTAINS(QString::fromStdString(repeat.ending), "the robot has reached the end of the route");
      QVERIFY(gapM(rover.truths().back(), lesson.teacher.truths().back()) < 0.15);
      QVERIFY(rover.leastGapM() > 0.1);
    }
  }

  void keepsTheTaughtSpeedsAtTheChosenPace() {
    const Lesson& lesson = laserLesson();
    Rover rover = lesson.roverAt(lesson.site, 0);
    const Repeat repeat = repeatWith(rover, lesson.atlas(), {.pace = 0.5}, {}, 0);
    const auto speed_at = [](const RangeLog& log, size_t i) {
      return (log.travelM()[i + 2] - log.travelM()[i - 2]) / 0.4;
    };
    size_t compared = 0;
    for (size_t i = 0; i < repeat.fixes.size(); ++i) {
      const PathPosition& place = repeat.fixes[i].place;
      if (place.route_m < 5 || place.route_m > 22) continue;
      CAIRN_NEAR(speed_at(rover.drive().log, i), 0.5 * speed_at(lesson.teacher.drive().log, place.taught_record), 0.03);
      ++compared;
    }
    QVERIFY(compared > 500);
  }

  void goesToAMarkAheadAndToOneBehind() {
    Lesson lesson = laserLesson();
    lesson.route = orThrow(teach(lesson.teacher.drive(), {}, {{"desk", 100}, {"door", 450}}));
    const AtlasPointer atlas = lesson.atlas();
    Rover rover = lesson.roverAt(lesson.site, 6);
    CAIRN_CONTAINS(QString::fromStdString(repeatWith(rover, atlas, {}, "door", 6).ending),
                   "the robot has reached door");
    QVERIFY(gapM(rover.truths().back(), lesson.teacher.truths()[450]) < 0.06);
    CAIRN_CONTAINS(QString::fromStdString(repeatWith(rover, atlas, {}, "desk").ending), "the robot has reached desk");
    QVERIFY(gapM(rover.truths().back(), lesson.teacher.truths()[100]) < 0.06);
  }

  void stillKnowsItsPlaceAfterStandingForLong() {
    Rover rover = sonarLesson().teacher;
    for (int step = 0; step < 2000; ++step) rover.step({});
    const Pose stood = rover.truths().back();
    QVERIFY(repeatWith(rover, sonarLesson().atlas(), {}).arrived);
    QVERIFY(gapM(rover.truths().back(), stood) < 0.1);
  }

  void returnsToTheStartAndRepeatsFromThere() {
    for (const Lesson* lesson : {&sonarLesson(), &laserLesson()}) {
      Rover rover = lesson->teacher;
      CAIRN_CONTAINS(QString::fromStdString(repeatWith(rover, lesson->atlas(), {}, kStartGoal).ending),
                     "reached the start");
      QVERIFY(gapM(rover.truths().back(), lesson->teacher.truths().front()) < 0.15);
      CAIRN_CONTAINS(QString::fromStdString(repeatWith(rover, lesson->atlas(), {}).ending), "reached the end");
      QVERIFY(gapM(rover.truths().back(), lesson->teacher.truths().back()) < 0.15);
    }
  }

  void repeatsTurnsOnTheSpotAndReversing() {
    const Site site = Site::wing(25, 7);
    Rover teacher(site, {}, site.poseAt(0), 1);
    teacher.driveByHand(0, 7);
    for (const auto& [velocity, steps] : {std::pair{Velocity{0, 0.6}, 52}, {{0.3, 0}, 60}, {{-0.2, 0}, 50}}) {
      for (int step = 0; step < steps; ++step) teacher.step(velocity);
    }
    Rover rover(site, {}, site.poseAt(0), 2);
    const auto atlas = Atlas::of(std::make_shared<const Route>(orThrow(teach(teacher.drive()))));
    QVERIFY(repeatWith(rover, atlas, {}, {}, 0).arrived);
    QVERIFY(gapM(rover.truths().back(), teacher.truths().back()) < 0.2);
    CAIRN_NEAR(wrapped(rover.truths().back().heading_rad - teacher.truths().back().heading_rad), 0, radians(8));
  }

  // A sonar's cone makes a box seem wider, so in this narrow wing it sometimes finds no room, and says so.
  void goesRoundABoxInTheCorridor() {
    for (const auto& [lesson, fewest] : {std::pair{&sonarLesson(), 4}, {&laserLesson(), 6}}) {
      int arrivals = 0;
      for (const double box_m : {3, 5, 8, 12, 17, 21}) {
        Rover rover = lesson->roverAt(lesson->site.withBoxAt(lesson->site.poseAt(box_m)), 0, 4);
        const Repeat repeat = repeatWith(rover, lesson->atlas(), {}, {}, 0);
        CAIRN_CONTAINS(QString::fromStdString(repeat.ending), repeat.arrived ? "reached the end" : "is blocked");
        QCOMPARE(gapM(rover.truths().back(), lesson->teacher.truths().back()) < 0.15, repeat.arrived);
        QVERIFY(rover.leastGapM() > 0.02);
        arrivals += repeat.arrived ? 1 : 0;
      }
      QVERIFY(arrivals >= fewest);
    }
  }

  void waitsAndSaysWhyWhereTheCorridorIsBarred() {
    const Lesson& lesson = laserLesson();
    Rover rover = lesson.roverAt(lesson.site, 0);
    rover.vehicle().surroundings().add(sim::Box{lesson.site.poseAt(6), 0.3, 1.6});
    CAIRN_CONTAINS(QString::fromStdString(repeatWith(rover, lesson.atlas(), {}, {}, 0).ending), "is blocked");
    QVERIFY(rover.leastGapM() > 0.05 && rover.drive().log.timesS().back() > 45);
  }

  void standsWhileItIsLost() {
    const Lesson& lesson = laserLesson();
    Rover rover = lesson.roverAt(lesson.site, 0);
    Repeater pilot(lesson.atlas(), {.search_m = 4});
    const auto steer = [&] {
      const RangeLog& log = rover.drive().log;
      return pilot.steer({log, log.pose(log.size() - 1), log.timesS().back(), Rover::kBody, {0.4, 0.8}});
    };
    for (int step = 0; step < 200; ++step) rover.step(steer().velocity);
    CAIRN_CONTAINS(QString::fromStdString(steer().status), "following the route");
    const double carried_m = rover.drive().log.lengthM();
    rover.place(lesson.site.poseAt(18));
    for (int step = 0; step < 200 && steer().status != "lost, and standing still"; ++step) rover.step(steer().velocity);
    QCOMPARE(steer().status, "lost, and standing still");
    QVERIFY(steer().velocity.isZero());
    CAIRN_NEAR(rover.drive().log.lengthM() - carried_m, 0, 4);
  }

  void inAnotherBuildingItStandsUnlessASearchIsAllowed() {
    const Lesson& lesson = sonarLesson();
    Rover still = lesson.roverAt(Site::wing(25, 8), 1);
    CAIRN_CONTAINS(QString::fromStdString(repeatWith(still, lesson.atlas(), {}).ending), "cannot tell where");
    QCOMPARE(still.truths().back(), still.truths().front());

    Rover seeker = lesson.roverAt(Site::wing(25, 8), 1);
    CAIRN_CONTAINS(QString::fromStdString(repeatWith(seeker, lesson.atlas(), {.search_m = 2}).ending),
                   "cannot tell where");
    QVERIFY(seeker.drive().log.lengthM() < 2.05);
  }

  void aSearchFindsTheRouteWithSonars() {
    Rover rover = sonarLesson().roverAt(sonarLesson().site, 1);
    QVERIFY(repeatWith(rover, sonarLesson().atlas(), {.search_m = 8}).arrived);
  }

  void aLoopIsDrivenOnceRound() {
    Site site{.world = orThrow(sim::loadWorld("building")),
              .way = {{7, 5.1}, {14.7, 5.1}, {14.7, 13.9}, {5, 13.9}, {5, 5.1}, {12, 5.1}}};
    const double round_m = 2 * (9.7 + 8.8);
    for (const bool laser : {false, true}) {
      const Lesson lesson(site, round_m, {.laser = laser});
      // Where teaching ended, which is also where it began.
      Rover rover = lesson.teacher;
      for (int lap = 1; lap <= 2; ++lap) {
        QVERIFY(repeatWith(rover, lesson.atlas(), {}).arrived);
        CAIRN_NEAR(rover.drive().log.lengthM(), (lap + 1) * lesson.route.lengthM(), 2);
        QVERIFY(gapM(rover.truths().back(), lesson.teacher.truths().back()) < 0.2);
      }
    }
  }
};

const test::Registration<RepeatTest> kRepeatTest;

}  // namespace cairn::route

#include "repeat_test.moc"
