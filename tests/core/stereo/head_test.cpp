#include "core/common/statistics.h"
#include "core/stereo/scan.h"
#include "tests/core/stereo/pictures.h"
#include "tests/support/testing.h"

namespace cairn::stereo {

class HeadTest : public QObject {
  Q_OBJECT

  static ActiveCameras camerasOn(sim::StereoHead& head) {
    return {&head, [&head](const Progress&) {
              const sim::EyePictures pictures = head.takePictures();
              return PicturePair{pictures[kLeft], pictures[kRight]};
            }};
  }

  /// What a perfect calibration of the simulated head would find.
  static HeadModel trueModel() {
    const sim::StereoHeadSpec spec = sim::StereoHeadSpec().scaled(0.5);
    const auto camera = [&](Eye eye) {
      return HeadCamera{spec.focal_px, spec.distortion, spec.flaws[eye].pan_rad, spec.flaws[eye].tilt_rad,
                        spec.flaws[eye].roll_rad};
    };
    return {spec.size, spec.baseline_m, {camera(kLeft), camera(kRight)}, spec.repeatability_rad};
  }

  static Sample randomSample(const HeadModel& model, Random& random) {
    const Bearing truth{radians(random.uniform(-70, 70)), radians(random.uniform(-20, 20)),
                        1 / random.uniform(1.0 / 6, 1)};
    Gaze gaze = model.gazeAt(truth.point());
    for (double* angle_rad : {&gaze.left_pan_rad, &gaze.right_pan_rad, &gaze.tilt_rad})
      *angle_rad += radians(random.uniform(-4, 4));
    return {{model.pose(kLeft, gaze).project(truth.point()), model.pose(kRight, gaze).project(truth.point()), gaze},
            truth};
  }

 private Q_SLOTS:
  void vergedCamerasGiveTheSchoolbookDistance() {
    const Spot middle{383.5, 287.5};
    const Bearing place = *HeadModel().triangulate({middle, middle, {radians(-2), radians(2), 0}}, 0);
    CAIRN_NEAR(place.distance_m, 0.1 / std::tan(radians(2)), 1e-9);
    CAIRN_NEAR(place.azimuth_rad, 0, 1e-12);
    // The law of sines, in the triangle of the two cameras and a point to the left.
    const Bearing aside = *HeadModel().triangulate({middle, middle, {radians(40), radians(43), 0}}, 0);
    CAIRN_NEAR(aside.point()[0], 0.2 * std::cos(radians(43)) / std::sin(radians(3)) * std::cos(radians(40)), 1e-9);
    QVERIFY(!HeadModel().triangulate({middle, middle, {radians(1), radians(-1), 0}}, 0));
  }

  void theUncertaintyMatchesTheScatter() {
    const HeadModel model = trueModel();
    Random random(1);
    std::vector<double> scores;
    for (int i = 0; i < 1500; ++i) {
      auto [seen, truth] = randomSample(model, random);
      CAIRN_NEAR(cv::norm(model.triangulate(seen, 0)->point() - truth.point()), 0, 1e-6);
      seen.right.x += random.normal(0.1);
      seen.gaze.left_pan_rad += random.normal(model.angle_sigma_rad);
      seen.gaze.right_pan_rad += random.normal(model.angle_sigma_rad);
      const Bearing found = *model.triangulate(seen, 0.1);
      scores.push_back((found.distance_m - truth.distance_m) / found.sigma_m);
    }
    CAIRN_NEAR(summarise(scores).deviation, 1, 0.12);
  }

  void aPartnerLiesOnTheSearchLine() {
    Random random(2);
    for (int i = 0; i < 200; ++i) {
      const TargetCoordinates seen = randomSample(trueModel(), random).seen;
      const SearchLine line = trueModel().searchLine(seen.gaze, seen.left, 0.8);
      const double disparity_px = seen.left.x - seen.right.x;
      QVERIFY(disparity_px > line.range.least_px && disparity_px < line.range.most_px);
      CAIRN_NEAR(seen.left.y + line.rowsDownAt(disparity_px), seen.right.y, 0.3);
    }
  }

  void theNetLearnsDirectionAndDistance() {
    Random random(3);
    std::vector<Sample> samples(400);
    for (Sample& sample : samples) sample = randomSample(trueModel(), random);
    const test::Scratch scratch;
    orThrow(orThrow(DistanceNet::train(samples)).save(scratch.path("net.json")));
    const DistanceNet net = orThrow(DistanceNet::load(scratch.path("net.json")));
    std::vector<double> errors;
    for (int i = 0; i < 200; ++i) {
      const auto [seen, truth] = randomSample(trueModel(), random);
      const Bearing found = net.locate(seen).value();
      errors.push_back(std::abs(found.distance_m / truth.distance_m - 1));
      CAIRN_NEAR(degrees(std::hypot(found.azimuth_rad - truth.azimuth_rad, found.elevation_rad - truth.elevation_rad)),
                 0, 1);
    }
    CAIRN_NEAR(quantile(errors, 0.9), 0, 0.02);
    QVERIFY(!net.locate({{380, 10}, {5, 280}, {}}));
    CAIRN_CONTAINS(test::failureOf(DistanceNet::train(std::span(samples).first(9))), "at least 100");
  }

  void theGuidedCaptureFindsTheZeroAngles() {
    constexpr Chessboard kBoard{7, 4, 0.09};
    sim::StereoHead head = smallHead();
    std::vector<Placement> placements;
    for (Bearing place : plannedPlacements(head.limits(), 8)) {
      place.distance_m = std::clamp(place.distance_m, 1.6, 3.0);
      head.hold(sim::HeldBoard{
          {place.point()[0], place.point()[1], place.point()[2]}, 0.3, kBoard.columns, kBoard.rows, kBoard.square_m});
      placements.push_back(orThrow(capturePlacement(camerasOn(head), place, kBoard, placements.size(), {})));
    }
    const HeadCalibration found = orThrow(calibrateHead(placements, kBoard));
    CAIRN_NEAR(found.model.baseline_m, 0.2, 0.002);
    for (const Eye eye : kEyes) {
      const HeadCamera truth = trueModel().cameras[eye];
      CAIRN_NEAR(found.model.cameras[eye].focal_px, truth.focal_px, 2);
      CAIRN_NEAR(degrees(found.model.cameras[eye].pan_zero_rad - truth.pan_zero_rad), 0, 0.15);
      CAIRN_NEAR(degrees(found.model.cameras[eye].tilt_zero_rad - truth.tilt_zero_rad), 0, 0.3);
      CAIRN_NEAR(degrees(found.model.cameras[eye].roll_rad - truth.roll_rad), 0, 0.1);
    }
    CAIRN_CONTAINS(test::failureOf(calibrateHead(std::span(placements).first(3), kBoard)), "at least 6");
    for (Placement& placement : placements) {
      for (Placement::Shot& shot : placement.shots) shot.gaze.tilt_rad *= -1;
    }
    CAIRN_CONTAINS(test::failureOf(calibrateHead(placements, kBoard)), "the tilt counts the wrong way");
    head.hold({});
    CAIRN_CONTAINS(test::failureOf(capturePlacement(camerasOn(head), {0, 0, 2}, kBoard, 0, {})), "in 0 of 3 pairs");
  }

  void aScanCentresItsTargetsAndMeasuresThem() {
    for (Settings settings : {Settings(), Settings::paper()}) {
      settings.targets_per_view = 2;
      sim::StereoHead head = smallHead();
      const Scan found = orThrow(scan({camerasOn(head), trueModel()}, settings));
      QVERIFY(found.landmarks.size() >= 10);
      std::vector<double> errors;
      std::vector<double> azimuths_deg;
      for (const ScanLandmark& landmark : found.landmarks) {
        const auto& [left, right, gaze] = landmark.seen;
        CAIRN_NEAR(std::max(std::abs(left.x - 191.5), std::abs(right.x - 191.5)), 0, settings.centred_px);
        errors.push_back(std::abs(landmark.triangulated.distance_m / head.trueDistanceM(gaze, {left.x, left.y}) - 1));
        azimuths_deg.push_back(degrees(landmark.triangulated.azimuth_rad));
      }
      CAIRN_NEAR(quantile(errors, 0.5), 0, 0.05);
      QVERIFY(summarise(azimuths_deg).least < -45 && summarise(azimuths_deg).most > 45);
    }
  }

  void aScanRefusesAnotherSizeAndCanBeCancelled() {
    sim::StereoHead head = smallHead();
    CAIRN_CONTAINS(test::failureOf(scan({camerasOn(head), HeadModel()}, {})), "another size");
    QVERIFY_THROWS_EXCEPTION(Cancelled, orThrow(scan({camerasOn(head), trueModel()}, {},
                                                     Progress([](double share) { return share < 0.1; }))));
  }

  void repeatedSightingsAreMergedByTheirWeight() {
    std::vector<ScanLandmark> landmarks;
    addSighting(landmarks, {.triangulated = {0.5, 0.1, 3.0, 0.03}}, 0.02);
    addSighting(landmarks, {.triangulated = {0.51, 0.1, 3.1, 0.04}}, 0.02);
    addSighting(landmarks, {.triangulated = {0.5, 0.1, 5.0, 0.05}}, 0.02);
    addSighting(landmarks, {.triangulated = {0.6, 0.1, 3.0, 0.03}}, 0.02);
    QCOMPARE(landmarks.size(), 3U);
    QCOMPARE(landmarks[0].sightings, 2);
    CAIRN_NEAR(landmarks[0].triangulated.distance_m, 3.036, 1e-9);
    CAIRN_NEAR(landmarks[0].triangulated.sigma_m, 0.024, 1e-9);
  }

  void theBiasRaisesOnlyTheTargetsMaps() {
    MapValues target{};
    target[4] = 0.2F;
    target[9] = 0.1F;
    const MapValues biased = biasedTowards(mapWeights(Settings::paper()), target, 2);
    QCOMPARE((std::array{biased[4], biased[9], biased[0]}), (std::array{3.F, 2.F, 1.F}));
  }
};

const test::Registration<HeadTest> kHeadTest;

}  // namespace cairn::stereo

#include "head_test.moc"
