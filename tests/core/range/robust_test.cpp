#include <fmt/ranges.h>

#include "core/common/random.h"
#include "core/range/analysis.h"
#include "core/range/robust/ring_edges.h"
#include "tests/core/range/trip.h"
#include "tests/support/testing.h"

Q_DECLARE_METATYPE(cairn::Rig)

namespace cairn::range {
namespace {

bool agree(const std::vector<double>& a_m, const std::vector<double>& b_m, double within_m) {
  return std::ranges::equal(a_m, b_m, [=](double a, double b) { return std::abs(a - b) <= within_m; });
}

bool sameCurve(const Column<float>& a, const Column<float>& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

RangeLog altered(const RangeLog& log, const std::function<void(size_t, std::vector<float>&)>& alter) {
  RangeLog result(log.rig());
  for (size_t record = 0; record < log.size(); ++record) {
    std::vector<float> ranges_m(log.rangesM(record).begin(), log.rangesM(record).end());
    alter(record, ranges_m);
    result.append(ranges_m, log.pose(record));
  }
  return result;
}

void bothRigs() {
  QTest::addColumn<Rig>("rig");
  QTest::newRow("ring") << ringRig();
  QTest::newRow("laser") << laserRig();
}

}  // namespace

#define CAIRN_PLACES(actual, expected, within_m)                                                      \
  do {                                                                                                \
    const std::vector<double>& found = (actual);                                                      \
    QVERIFY2(agree(found, expected, within_m), fmt::format("{:.2f}", fmt::join(found, " ")).c_str()); \
  } while (false)

class RobustTest : public QObject {
  Q_OBJECT

  const std::vector<double> doors_m_ = {4, 10};
  const std::vector<double> jambs_m_ = {4, 5.5, 10, 11.5};

 private Q_SLOTS:
  void edgeMeasureMatchesWorkedValues() {
    const EdgeMeasure measure{.softening_m = 1, .half_step = 0.5, .half_distance_m = 3};
    // A step of 1 m from 1 m is half of 1 + 1, which earns 1/2; the distance leaves 3/4 of that.
    CAIRN_NEAR(measure(1, 2), 0.375, 1e-6);
    CAIRN_NEAR(measure(2, 1), 0.375, 1e-6);
    QCOMPARE(measure(2, 2), 0.0F);
  }

  void levelIsTheMedian() {
    Samples samples{.channels = {Channel()}, .ranges_m = {0.6F, 5, 0.1F, 1.6F, 5, 1.2F, 0.1F}};
    QCOMPARE(levelOf(samples, 0, 0, 5), 1.6F);
    QCOMPARE(levelOf(samples, 0, 0, 7), 1.2F);
    QCOMPARE(levelOf(samples, 0, 0, 5, 1), 0.6F);
  }

  void outlineRunsAlongTheWallsWhereverTheRobotPoints() {
    for (const double heading_deg : {-30, 0, 20}) {
      Trip trip{hallWith({4}), laserRig(), {{3, 0.3}, radians(heading_deg)}};
      trip.record();
      const Outline outline = OutlineTracer(trip.rig, Scale(0.1, 5), 5).trace(trip.log.rangesM(0), trip.pose, 0);
      CAIRN_NEAR(outline.frame.heading_rad, 0, radians(1));
      const auto& [right_m, left_m] = outline.widths_m;
      // Strip 46 is at the jamb, a metre ahead.
      CAIRN_NEAR(right_m[51], 1.3, 0.04);
      CAIRN_NEAR(left_m[44], 0.7, 0.04);
      QVERIFY(left_m[48] > 1.5);
      QVERIFY(std::isnan(left_m[0]));
    }
  }

  void findsEachJamb_data() { bothRigs(); }
  void findsEachJamb() {
    QFETCH(Rig, rig);
    // A ring allows for the width of a sonar's beam, and these rays have none.
    CAIRN_PLACES(Trip(hallWith(doors_m_), rig).drive(15).places(), jambs_m_, rig.isLaser() ? 0.15 : 0.7);
  }

  void placesHoldWhenTheRobotDrivesAskew_data() { bothRigs(); }
  void placesHoldWhenTheRobotDrivesAskew() {
    QFETCH(Rig, rig);
    const auto straight_m = Trip(hallWith({4}), rig).drive(7).places();
    QCOMPARE(straight_m.size(), 2U);
    CAIRN_PLACES(Trip(hallWith({4}), rig, {{0.03, 0.6}, radians(-9)}).drive(7).places(), straight_m, 0.15);
  }

  void bareWallsGiveNothingHoweverTheRobotMoves_data() { bothRigs(); }
  void bareWallsGiveNothingHoweverTheRobotMoves() {
    QFETCH(Rig, rig);
    Trip trip{hallWith({}), rig, {{0, 0.3}}};
    trip.drive(30).spin(360).drive(3).drive(-1).drive(3).spin(180).drive(3).spin(-90).spin(90).drive(3);
    trip.spin(-180).drive(2).spin(-90).drive(0.6).spin(90).drive(3);
    CAIRN_PLACES(trip.places(), {}, 0);
  }

  void aDoorThatWasNeverPassedIsNoLandmark_data() { bothRigs(); }
  void aDoorThatWasNeverPassedIsNoLandmark() {
    QFETCH(Rig, rig);
    CAIRN_PLACES(Trip(hallWith({4}), rig).drive(3.3).spin(180).drive(4).places(), {}, 0);
    CAIRN_PLACES(Trip(hallWith({4}), rig).drive(3.3).drive(-1.8).places(), {}, 0);
  }

  void spinningAndBackingUpChangeNoLandmark_data() { bothRigs(); }
  void spinningAndBackingUpChangeNoLandmark() {
    QFETCH(Rig, rig);
    const auto plain_m = Trip(hallWith(doors_m_), rig).drive(15).places();
    CAIRN_PLACES(Trip(hallWith(doors_m_), rig).drive(3.5).spin(360).drive(3.5).drive(-1.8).drive(9.8).places(), plain_m,
                 0.1);
  }

  void echoesThatComeAndGoOnBareWallsGiveNothing() {
    for (const double half_width_m : {0.75, 1.5}) {
      Random random(7);
      const Rig rig = ringRig();
      RangeLog log(rig);
      for (int step = 0; step < 2500; ++step) {
        std::vector<float> ranges_m;
        for (const Sensor& sensor : rig.sensors) {
          const double abeam = std::abs(std::sin(sensor.mount.heading_rad));
          const bool heard = random.chance(std::clamp(2.5 * abeam - 1.35, 0.0, 1.0));
          ranges_m.push_back(heard ? static_cast<float>(half_width_m / abeam + random.normal(0.01)) : kNoEcho);
        }
        log.append(ranges_m, 0.04 * step);
      }
      QCOMPARE(orThrow(analyse(log, {})).landmarks().size(), 0U);
    }
  }

  void burstsOfFalseEchoesChangeNoLandmark() {
    Trip trip{hallWith(doors_m_), ringRig()};
    const auto clean_m = trip.drive(15).places();
    trip.log = altered(trip.log, [](size_t record, std::vector<float>& ranges_m) {
      const bool left = record / 19 % 2 == 0;
      if (record % 19 < 3) ranges_m[left ? 11 : 3] = left ? 4.5F : 0.12F;
    });
    CAIRN_PLACES(trip.places(), clean_m, 0.2);
  }

  void theRobotsOwnPostsChangeNoLandmark() {
    for (const float post_m : {0.12F, 0.3F}) {
      Trip trip{hallWith(doors_m_), fanOf(360, 0, 1)};
      trip.log = altered(trip.drive(15).log, [=](size_t /*record*/, std::vector<float>& ranges_m) {
        for (const int first : {40, 85, 130, 220, 310}) std::fill_n(ranges_m.begin() + first, 10, post_m);
      });
      CAIRN_PLACES(trip.places(), jambs_m_, 0.15);
    }
  }

  void drivingSidewaysOrInReverseFindsTheSamePlaces() {
    for (const Rig& rig : {ringRig(), fanOf(360, 0, 1)}) {
      const auto forward_m = Trip(hallWith(doors_m_), rig).drive(15).places();
      for (const double lead_deg : {90.0, -90.0, 180.0, 45.0}) {
        Trip trip{
            .world = hallWith(doors_m_), .rig = rig, .pose = {{}, radians(-lead_deg)}, .lead_rad = radians(lead_deg)};
        CAIRN_PLACES(trip.drive(15).places(), forward_m, 0.1);
      }
    }
  }

  void aLaserThatLooksAwayFromTheTravelStillFindsTheDoors() {
    for (const double lead_deg : {180.0, -90.0}) {
      Trip trip{.world = hallWith(doors_m_),
                .rig = laserRig(),
                .pose = {{}, radians(-lead_deg)},
                .lead_rad = radians(lead_deg)};
      // Looking straight back, it has too few views of the weaker, far jamb.
      CAIRN_PLACES(trip.drive(15).places(), lead_deg == 180 ? doors_m_ : jambs_m_, 0.25);
    }
  }

  void theLastMetreOfAFinishedLogHasLandmarks_data() { bothRigs(); }
  void theLastMetreOfAFinishedLogHasLandmarks() {
    QFETCH(Rig, rig);
    Trip trip{hallWith({4}), rig};
    CAIRN_PLACES(trip.drive(4.6).places(), {4}, 0.3);
    Analysis analysis = orThrow(analyse(trip.log, {}));
    QVERIFY(analysis.update(trip.log, {}));
    QVERIFY(analysis.landmarks().empty());
  }

  void theFirstSensorOnShowHearsSomething() {
    RangeLog log(Rig{.sensors = {{"left", {{}, radians(90)}}, {"right", {{}, radians(-90)}}}, .reach_m = 0.05});
    for (int step = 0; step < 100; ++step) log.append(std::vector{kNoEcho, 0.02F}, 0.01 * step);
    const Analysis analysis = orThrow(analyse(log, {.watched_channel = SIZE_MAX}));
    QCOMPARE(analysis.samples().channels[analysis.prediction().watched_channel].name, "right");
  }

  void laserSeesThroughDropouts() {
    Trip trip{.world = hallWith(doors_m_), .rig = laserRig(), .dropout_chance = 0.25};
    CAIRN_PLACES(trip.drive(15).places(), jambs_m_, 0.15);
  }

  void laserMayScanAllRoundAndClockwise() {
    CAIRN_PLACES(Trip(hallWith(doors_m_), fanOf(360, 0, -1)).drive(15).places(), jambs_m_, 0.15);
  }

  void laserPlacesJambsBetweenSparseScans() {
    Trip trip{.world = hallWith(doors_m_), .rig = laserRig(), .step_m = 0.7};
    const Analysis analysis = orThrow(analyse(trip.drive(15).log, {}));
    std::vector<double> distances_m;
    for (const Landmark& landmark : analysis.landmarks()) distances_m.push_back(landmark.distance_m);
    CAIRN_PLACES(distances_m, jambs_m_, 0.15);
  }

  void onlyTheChosenSideCounts_data() { bothRigs(); }
  void onlyTheChosenSideCounts() {
    QFETCH(Rig, rig);
    Trip trip{hallWith(doors_m_), rig};
    QCOMPARE(trip.drive(15).places({.sensors = "left"}).size(), 4U);
    QCOMPARE(trip.places({.sensors = "right"}).size(), 0U);
  }

  void spacingSetsOnlyTheResolution_data() { bothRigs(); }
  void spacingSetsOnlyTheResolution() {
    QFETCH(Rig, rig);
    Trip trip{hallWith(doors_m_), rig};
    const auto usual_m = trip.drive(15).places();
    for (const double spacing_m : {0.02, 0.05, 0.2}) CAIRN_PLACES(trip.places({.spacing_m = spacing_m}), usual_m, 0.2);
    for (const double spacing_m : {0.5, 1.0}) QVERIFY(!trip.places({.spacing_m = spacing_m}).empty());
  }

  void aTinyRobotFindsTheSamePlaces() {
    Rig rig = ringRig();
    rig.reach_m = 2;
    // It sees 5 cm, and its doors are 4 cm wide.
    Trip tiny{.world = hallWith(doors_m_), .rig = rig, .size = 0.025};
    CAIRN_PLACES(tiny.drive(16).places({.spacing_m = 0.005}), jambs_m_, 1.1);
  }

  void densityFallsWithTheThreshold_data() { bothRigs(); }
  void densityFallsWithTheThreshold() {
    QFETCH(Rig, rig);
    Trip trip{officeHall(), rig};
    CAIRN_NEAR(static_cast<double>(trip.drive(100).places().size()) / 100, 0.475, 0.125);
    size_t before = SIZE_MAX;
    for (const double threshold : {0.2, 1.0, 1.5, 2.5, 10.0}) {
      const size_t count = trip.places({.threshold = threshold}).size();
      QVERIFY(count < before);
      before = count;
    }
  }

  void liveEqualsFileAndReportsWithinAMetre_data() { bothRigs(); }
  void liveEqualsFileAndReportsWithinAMetre() {
    QFETCH(Rig, rig);
    for (const double spacing_m : {0.04, 0.1, 0.3}) {
      const Method method{{.spacing_m = spacing_m}};
      Trip trip{officeHall(), rig};
      Analysis live;
      for (int step = 0; step < 400; ++step) {
        const size_t known = live.landmarks().size();
        const double before_m = trip.log.lengthM();
        trip.drive(step % 150 > 140 ? -trip.step_m : trip.step_m);
        if (step == 200) trip.spin(360);
        QVERIFY(live.update(trip.log, method));
        if (live.landmarks().size() > known) QVERIFY(before_m - live.landmarks()[known].distance_m <= 1);
      }
      QVERIFY(live.finish(trip.log, method));
      const Analysis whole = orThrow(analyse(trip.log, method));
      QVERIFY(whole.landmarks().size() > 3);
      QVERIFY(std::ranges::equal(live.landmarks(), whole.landmarks()));
      QVERIFY(sameCurve(live.prediction().errors, whole.prediction().errors));
      QVERIFY(sameCurve(live.detection().bounds, whole.detection().bounds));
      for (const Landmark& landmark : whole.landmarks()) {
        QVERIFY(whole.prediction().errors[landmark.sample] > whole.detection().bounds[landmark.sample]);
      }
    }
  }
};

const test::Registration<RobustTest> kRobustTest;

}  // namespace cairn::range

#include "robust_test.moc"
