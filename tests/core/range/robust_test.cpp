#include <fmt/ranges.h>

#include "core/common/random.h"
#include "core/range/analysis.h"
#include "core/range/robust/ring_edges.h"
#include "core/sim/world.h"
#include "tests/support/testing.h"

Q_DECLARE_METATYPE(cairn::Rig)

namespace cairn::range {
namespace {

Rig fanOf(int beams, double from_deg, double step_deg) {
  Rig rig{.reach_m = 5};
  for (int beam = 0; beam < beams; ++beam) {
    const double bearing_rad = wrapped(radians(from_deg + beam * step_deg));
    rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
  }
  return rig;
}

Rig ringRig() { return fanOf(16, -157.5, 22.5); }
Rig laserRig() { return fanOf(181, -90, 1); }

constexpr double kDoorM = 1.5;

/// Two metres wide along x, with a deep recess on the left at each door.
sim::World hallWith(const std::vector<double>& doors_m) {
  std::vector<Point> corners = {{-20, 1}};
  for (const double x_m : doors_m)
    corners.insert(corners.end(), {{x_m, 1}, {x_m, 4}, {x_m + kDoorM, 4}, {x_m + kDoorM, 1}});
  corners.insert(corners.end(), {{200, 1}, {200, -1}, {-20, -1}});
  sim::World world;
  for (size_t i = 1; i < corners.size(); ++i) world.walls.push_back({corners[i - 1], corners[i]});
  return world;
}

/// Dense enough in doors for any density, and no two alike.
sim::World officeHall() {
  Random random(3);
  sim::World world = hallWith({});
  for (int box = 0; box < 60; ++box) {
    const double side = random.chance(0.5) ? 1 : -1;
    const Point from{box * 1.7 + random.uniform(0, 1), side * (1 - 0.5 * std::pow(random.uniform(0.3, 1), 2))};
    const Point to = from + Point{random.uniform(0.6, 1.6), 0};
    world.walls.insert(world.walls.end(), {{{from.x_m, side}, from}, {from, to}, {to, {to.x_m, side}}});
  }
  return world;
}

/// Drives in straight legs and spins, with a centimetre of noise on each range.
struct Trip {
  sim::World world;
  Rig rig;
  Pose pose;
  /// Shrinks the robot and its world.
  double size = 1;
  double dropout_chance = 0;
  double step_m = 0.047;
  RangeLog log = [&] {
    Rig sized = rig;
    sized.reach_m *= size;
    return RangeLog(sized);
  }();
  Random random{1};

  void record() {
    std::vector<float> ranges_m;
    for (const Sensor& sensor : rig.sensors) {
      const double range_m = world.cast(pose.toOuter(sensor.mount)).range_m + random.normal(0.01);
      ranges_m.push_back(random.chance(dropout_chance) ? kNoReading : static_cast<float>(size * range_m));
    }
    log.append(ranges_m, Pose{size * pose.position, pose.heading_rad});
  }
  Trip& drive(double length_m) {
    for (long step = std::lround(std::abs(length_m) / step_m); step > 0; --step) {
      record();
      pose.position = pose.toOuter(Point{std::copysign(step_m, length_m), 0});
    }
    return *this;
  }
  Trip& spin(int angle_deg) {
    for (int step = 0; step < std::abs(angle_deg); step += 3) {
      record();
      pose.heading_rad = wrapped(pose.heading_rad + std::copysign(radians(3), angle_deg));
    }
    return *this;
  }
  /// The x of each landmark, at full size.
  [[nodiscard]] std::vector<double> places(const Settings& settings = {}) const {
    const Analysis analysis = orThrow(analyse(log, {settings}));
    std::vector<double> places_m;
    for (const Landmark& landmark : analysis.landmarks())
      places_m.push_back(log.pose(analysis.recordOf(landmark)).position.x_m / size);
    return places_m;
  }
};

bool agree(const std::vector<double>& a_m, const std::vector<double>& b_m, double within_m) {
  return std::ranges::equal(a_m, b_m, [=](double a, double b) { return std::abs(a - b) <= within_m; });
}

bool sameCurve(const Column<float>& a, const Column<float>& b) {
  return std::ranges::equal(a, b, [](float x, float y) { return x == y || (std::isnan(x) && std::isnan(y)); });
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
    const EdgeMeasure measure{.softening_m = 1, .half_step = 0.5, .half_distance_m = 3, .fall_weight = 0.4F};
    // A step of 1 m from 1 m is half of 1 + 1, which earns 1/2; the distance leaves 3/4 of that.
    CAIRN_NEAR(measure(1, 2), 0.375, 1e-6);
    CAIRN_NEAR(measure(2, 1), 0.15, 1e-6);
    QCOMPARE(measure(2, 2), 0.0F);
  }

  void levelIgnoresOneLostAndOneStrayEcho() {
    Samples samples{.channels = {Channel()}, .ranges_m = {0.6F, 5, 0.1F, 1.6F}};
    // The nearnesses left are 1 and 1/2, and 4/3 - 0.4 has their mean.
    CAIRN_NEAR(levelOf(samples, Scale(0.1, 5), 0, 0, 4), 4.0 / 3 - 0.4, 1e-5);
  }

  void outlineRunsAlongTheWallsWhereverTheRobotPoints() {
    for (const double heading_deg : {-30, 0, 20}) {
      Trip trip{hallWith({4}), laserRig(), {{3, 0.3}, radians(heading_deg)}};
      trip.record();
      const Outline outline = OutlineTracer(trip.rig, Scale(0.1, 5), 5).trace(trip.log.rangesM(0), trip.pose, 0);
      CAIRN_NEAR(outline.frame.heading_rad, 0, radians(1));
      const auto& [right_m, left_m] = outline.widths_m;
      // Strip 30 is at the jamb, a metre ahead.
      CAIRN_NEAR(right_m[35], 1.3, 0.04);
      CAIRN_NEAR(left_m[28], 0.7, 0.04);
      QVERIFY(left_m[32] > 1.5);
      QVERIFY(std::isnan(left_m[0]));
    }
  }

  void findsEachJamb_data() { bothRigs(); }
  void findsEachJamb() {
    QFETCH(Rig, rig);
    // A ring allows for the width of a sonar's beam, and these rays have none.
    CAIRN_PLACES(Trip(hallWith(doors_m_), rig).drive(15).places(), jambs_m_, rig.isLaser() ? 0.1 : 0.55);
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
    CAIRN_PLACES(Trip(hallWith({4}), rig).drive(3.3).drive(-3).places(), {}, 0);
  }

  void spinningAndBackingUpChangeNoLandmark_data() { bothRigs(); }
  void spinningAndBackingUpChangeNoLandmark() {
    QFETCH(Rig, rig);
    const auto plain_m = Trip(hallWith(doors_m_), rig).drive(15).places();
    CAIRN_PLACES(Trip(hallWith(doors_m_), rig).drive(3.5).spin(360).drive(3.5).drive(-4).drive(12).places(), plain_m,
                 0.1);
  }

  void laserSeesThroughDropouts() {
    Trip trip{.world = hallWith(doors_m_), .rig = laserRig(), .dropout_chance = 0.25};
    CAIRN_PLACES(trip.drive(15).places(), jambs_m_, 0.15);
  }

  void laserMayScanAllRoundAndClockwise() {
    CAIRN_PLACES(Trip(hallWith(doors_m_), fanOf(360, 0, -1)).drive(15).places(), jambs_m_, 0.1);
  }

  void laserPlacesJambsBetweenSparseScans() {
    Trip trip{.world = hallWith(doors_m_), .rig = laserRig(), .step_m = 0.7};
    const Analysis analysis = orThrow(analyse(trip.drive(15).log, {}));
    std::vector<double> distances_m;
    for (const Landmark& landmark : analysis.landmarks()) distances_m.push_back(landmark.distance_m);
    CAIRN_PLACES(distances_m, jambs_m_, 0.1);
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
    CAIRN_PLACES(tiny.drive(16).places({.spacing_m = 0.005}), jambs_m_, 0.8);
  }

  void densityIsSteeredAndFallsWithTheThreshold_data() { bothRigs(); }
  void densityIsSteeredAndFallsWithTheThreshold() {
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
