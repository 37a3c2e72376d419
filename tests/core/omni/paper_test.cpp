#include <opencv2/imgproc.hpp>

#include "core/common/random.h"
#include "core/omni/image_size.h"
#include "core/omni/subspace/features.h"
#include "core/omni/subspace/projections.h"
#include "core/omni/subspace/ranking.h"
#include "tests/core/omni/studio.h"
#include "tests/support/testing.h"

namespace cairn::omni {

class PaperTest : public QObject {
  Q_OBJECT

  static FeatureDistance onALine(const std::vector<double>& values) {
    return [values](size_t i, size_t j) { return std::abs(values[i] - values[j]); };
  }

  static cv::Mat1f randomSamples(int count, int length, uint64_t seed) {
    cv::Mat1f samples(count, length);
    cv::RNG(seed).fill(samples, cv::RNG::NORMAL, 1, 1);
    return samples;
  }

  static cv::Mat1d centred(const cv::Mat& rows) {
    cv::Mat1d copy;
    rows.convertTo(copy, CV_64F);
    cv::Mat mean;
    cv::reduce(copy, mean, 0, cv::REDUCE_AVG);
    return cv::Mat1d(copy - cv::repeat(mean, copy.rows, 1));
  }

  static double gap(const cv::Mat& a, const cv::Mat& b) { return cv::norm(cv::Mat1d(a), cv::Mat1d(b), cv::NORM_INF); }

  const Studio studio_;
  const cv::Mat1d targets_ = (cv::Mat1d(6, 1) << 0, 1, 2.5, 3, 4, 7);

 private Q_SLOTS:
  void equation1IsAWeightedSum() {
    const Projection projection{(cv::Mat1f(1, 3) << 1, 0, 0), (cv::Mat1f(1, 3) << 0.5, -1, 2)};
    QCOMPARE(projection.of((cv::Mat1f(1, 3) << 3, 4, 5))(0), 0.5 * 2 - 4 + 10);
  }

  // The inputs have mean zero and eta = 1 / 4. The errors are 3, 0.5 and -0.5, and the weights go from (0, 0) to
  // (1.5, 0), (1.375, 0.125) and (1.5, 0.25).
  void equation2GivesTheWeightsWorkedByHand() {
    const cv::Mat1f samples = (cv::Mat1f(3, 2) << 2, 0, -1, 1, -1, -1);
    const Projection orf =
        orfOf(samples, (cv::Mat1d(3, 1) << 3, -1, -2), {.solver = Solver::kRule, .rate = 1, .epochs = 1});
    CAIRN_NEAR(orf.vectors(0), 1.5, 1e-7);
    CAIRN_NEAR(orf.vectors(1), 0.25, 1e-7);
  }

  void closedFormIsThePseudoInverseAndTheLimitOfTheRule() {
    for (const uint64_t seed : {1, 2, 3}) {
      const cv::Mat1f samples = randomSamples(6, 15, seed);
      const cv::Mat expected = (cv::Mat(centred(samples).inv(cv::DECOMP_SVD)) * centred(targets_)).t();
      QVERIFY(gap(orfOf(samples, targets_, {}).vectors, expected) < 1e-5);
      QVERIFY(gap(orfOf(samples, targets_, {.solver = Solver::kRule}).vectors, expected) < 1e-5);
    }
  }

  // x1 = +-2 and x2 = +-1 are independent and Y = x1 / 2 + x2, so a1 = (1, 2) / 2. What it leaves of the input lies
  // along v = (2, -1), where least squares gives a2 = v sum(Y x.v) / sum((x.v)^2) = v 12 / 68.
  void equation3LearnsFromWhatTheFirstVectorLeaves() {
    const cv::Mat1f samples = (cv::Mat1f(4, 2) << 2, 1, 2, -1, -2, 1, -2, -1);
    const cv::Mat1d targets = (cv::Mat1d(4, 1) << 2, 0, 0, -2);
    const cv::Mat1d expected = (cv::Mat1d(3, 2) << 0.5, 1, 24 / 68.0, -12 / 68.0, 0, 0);
    QVERIFY(gap(orfOf(samples, targets, {.vectors = 3}).vectors, expected) < 1e-4);
    const Settings slowly{.solver = Solver::kRule, .rate = 0.002, .epochs = 20000, .vectors = 2};
    QVERIFY(gap(orfOf(samples, targets, slowly).vectors, expected.rowRange(0, 2)) < 2e-3);
  }

  void eigenspaceAgreesWithOpenCv() {
    const cv::Mat1f samples = randomSamples(9, 14, 4);
    const cv::PCA pca(samples, cv::noArray(), cv::PCA::DATA_AS_ROW, 4);
    const Projection space = eigenspaceOf(samples, 4);
    QVERIFY(gap(cv::abs(space.vectors * pca.eigenvectors.t()), cv::Mat::eye(4, 4, CV_32F)) < 1e-4);
    const cv::Mat1f other = randomSamples(1, 14, 5);
    CAIRN_NEAR(space.residualOf(other), cv::norm(other, pca.backProject(pca.project(other)), cv::NORM_L2SQR), 1e-3);
    QCOMPARE(eigenspaceOf(cv::repeat(other, 5, 1), 3).vectors.rows, 0);
  }

  // The paper's traffic light: a small input decides the output, and a large one does not.
  void lanczosFindsTheEigenspaceOfManySamples() {
    for (const int rank : {3, 90}) {
      cv::Mat1f mixtures(200, rank);
      cv::Mat1f patterns(rank, 150);
      cv::RNG random(1);
      random.fill(mixtures, cv::RNG::NORMAL, 0, 1);
      random.fill(patterns, cv::RNG::NORMAL, 0, 1);
      for (int i = 0; i < rank; ++i) patterns.row(i) /= 1 + i;
      const cv::Mat1f samples(mixtures * patterns + 2);
      const cv::PCA expected(samples, cv::noArray(), cv::PCA::DATA_AS_ROW, 5);
      const Projection space = eigenspaceOf(samples, 5);
      QCOMPARE(space.vectors.rows, std::min(rank, 5));
      for (int i = 0; i < space.vectors.rows; ++i)
        CAIRN_NEAR(std::abs(space.vectors.row(i).dot(expected.eigenvectors.row(i))), 1, 1e-3);
    }
    QVERIFY(eigenspaceOf(cv::Mat1f(200, 150, 0.5F), 5).vectors.empty());
  }

  void projectionsJoinOtherFeaturesForLocating() {
    const Studio studio;
    for (const char* features : {"edges+orf", "pca+regions", "pca"}) {
      Settings settings = Settings::paper();
      settings.features = features;
      const Model model = studio.teach(studio.line(17, 0.2), settings);
      CAIRN_NEAR(errorOf(orThrow(model.locate(studio.at({2.5, 2}))), {2.5, 2}), 0, 0.1);
    }
  }

  void aBlankImageIsNeverLocated() {
    const Studio studio;
    for (const Settings& settings : {Settings::paper(), Settings()}) {
      const Model model = studio.teach(studio.line(4, 1.2), settings);
      for (const int noise : {1, 4}) {
        cv::Mat dark(studio.camera.image_size, CV_8UC3);
        cv::RNG(1).fill(dark, cv::RNG::UNIFORM, 0, noise);
        QVERIFY(!orThrow(model.locate(dark)).is_located);
      }
    }
  }

  void orfFindsWhatPcaOverlooks() {
    const cv::Mat1f samples = (cv::Mat1f(4, 2) << 9, 0.1, -9, 0.1, 9, -0.1, -9, -0.1);
    const cv::Mat1d go = (cv::Mat1d(4, 1) << 1, 1, 0, 0);
    CAIRN_NEAR(Regression::through(orfOf(samples, go, {}), samples, go).of(samples.row(0))(0), 1, 1e-4);
    CAIRN_NEAR(Regression::through(eigenspaceOf(samples, 1), samples, go).of(samples.row(0))(0), 0.5, 1e-4);
  }

  void leaveOneOutFormulaEqualsLeavingOneOut() {
    const cv::Mat1f samples = randomSamples(6, 15, 6);
    const cv::Mat1f rest = samples.rowRange(1, 6);
    const cv::Mat1d rest_targets = targets_.rowRange(1, 6);
    const double guess = Regression::through(orfOf(rest, rest_targets, {}), rest, rest_targets).of(samples.row(0))(0);
    CAIRN_NEAR(leaveOneOutMisses(samples, targets_)(0), targets_(0) - guess, 1e-4);
  }

  // Steps are 2, 3, 2.5 and 3.5. Image 1 (r = 3) is 0.5 from image 3; image 3 (r = 3.5) is 2.5 from image 0 and 0.5
  // from image 1; image 2 (r = 3) and image 4 (r = 3.5) are 1 apart.
  void equations4To9GiveTheOverlapWorkedByHand() {
    const Overlap overlap = overlapOf(5, onALine({0, 2, 5, 2.5, 6}));
    QCOMPARE(overlap.radii, (std::vector<double>{2, 3, 3, 3.5, 3.5}));
    QCOMPARE(overlap.ambiguities, (std::vector<double>{0, 2.5, 2, 4, 2.5}));
    CAIRN_NEAR(overlap.total(), 2.5 / 3 + 2.0 / 3 + 4 / 3.5 + 2.5 / 3.5, 1e-12);
    QCOMPARE(overlapOf(4, onALine({0, 1, 2, 3})).total(), 0.0);
    QCOMPARE(overlapOf(4, onALine({1, 1, 1, 1})).total(), 0.0);
  }

  void cutsLeaveNoOverlapAndAreAsLateAsTheyCanBe() {
    QCOMPARE(cutAtOverlap(7, onALine({0, 1, 2, 3, 2.2, 1.4, 0.6}), 99), (std::vector<size_t>{0, 3}));
    QCOMPARE(cutAtOverlap(7, onALine({0, 1, 2, 3, 4, 5, 6}), 3), (std::vector<size_t>{0, 2, 4}));
    Random random(1);
    std::vector<double> walk{0};
    while (walk.size() < 200) walk.push_back(walk.back() + random.uniform(-0.3, 1.5));
    const auto overlap_within = [&](size_t first, size_t last) {
      return overlapOf(last - first + 1,
                       [&](size_t i, size_t j) { return std::abs(walk[first + i] - walk[first + j]); })
          .total();
    };
    const std::vector<size_t> firsts = cutAtOverlap(walk.size(), onALine(walk), 500);
    QVERIFY(firsts.size() > 10);
    for (size_t i = 1; i < firsts.size(); ++i) {
      QCOMPARE(overlap_within(firsts[i - 1], firsts[i]), 0.0);
      QVERIFY(overlap_within(firsts[i - 1], firsts[i] + 1) > 0);
    }
  }

  void sectorsAreThoseOfThePaper() {
    const std::vector<Sector> sectors = layOutSectors(Settings::paper(), 360);
    QCOMPARE(sectors.size(), size_t{3});
    for (int i = 0; const Sector& sector : sectors) {
      QCOMPARE(sector.first_column, 35 + 100 * i++);
      QCOMPARE(sector.columns, 90);
    }
  }

  void featuresAreAsDefined() {
    const cv::Mat3b image = (cv::Mat3b(1, 2) << cv::Vec3b(90, 0, 0), cv::Vec3b(150, 150, 150));
    const double half = std::sqrt(0.5);
    QVERIFY(gap(cv::Mat(featuresOf(image, {Feature::kIntensity})), cv::Mat(cv::Vec2d(-half, half))) < 1e-6);
    QVERIFY(gap(cv::Mat(featuresOf(image, {Feature::kColour})),
                cv::Mat(cv::normalize(cv::Vec6d(0, -90, -90, 60, 60, 60)))) < 1e-6);
    QVERIFY(gap(cv::Mat(featuresOf(image, {Feature::kRegions})), cv::Mat(cv::normalize(cv::Vec3d(30, -15, -15)))) <
            1e-6);
    // Red has hue 0, saturation 1 and intensity 30; the grey has no hue, saturation 0 and intensity 150.
    cv::Mat1d bins = cv::Mat1d::zeros(32, 1);
    for (const int bin : {0, 16, 23, 24, 28}) bins(bin) = 1 / std::sqrt(5);
    QVERIFY(gap(cv::Mat(featuresOf(image, {Feature::kHistogram})), bins) < 1e-6);
    const cv::Mat1b step = (cv::Mat1b(1, 4) << 10, 10, 70, 70);
    QVERIFY(gap(cv::Mat(featuresOf(step, {Feature::kEdges})), cv::Mat(cv::Vec4d(0, half, half, 0))) < 1e-6);
    QCOMPARE(featuresOf(image, parseFeatures("intensity+histogram")).size(), size_t{34});
    CAIRN_CONTAINS(test::failureOf(guarded([] { parseFeatures("edges+corners"); })), "'corners'");
  }

  // The whole preset, worked out again from its definition: the mean of three pseudo-inverses.
  void paperPresetIsOrfOnThePseudoSegments() {
    const std::vector<View> views = studio_.line(5);
    const cv::Mat asked = studio_.at({1.55, 2});
    const auto segment_of = [](const cv::Mat& panorama, int first, int second) {
      cv::Mat1d joined;
      for (const int column : {first, second}) {
        cv::Mat means;
        cv::resize(cv::Mat3d(panorama.colRange(column, column + 30)), means, {6, 5}, 0, 0, cv::INTER_AREA);
        means = means.reshape(1, 6 * 5 * 3);
        means -= cv::mean(means);
        joined.push_back(cv::Mat1d(means / cv::norm(means)));
      }
      return cv::Mat1d(joined.t());
    };
    double x_m = 0;
    for (const auto& [first, second] : {std::pair(12, 45), {12, 78}, {45, 78}}) {
      cv::Mat1d samples;
      for (const View& view : views) samples.push_back(segment_of(view.panorama, first, second));
      const cv::Mat orf =
          cv::Mat(centred(samples).inv(cv::DECOMP_SVD)) * cv::Mat(cv::Vec<double, 5>(-0.8, -0.4, 0, 0.4, 0.8));
      x_m += (1 + orf.dot(cv::Mat(segment_of(asked, first, second) - samples.row(0)).t())) / 3;
    }
    const Model model = studio_.teach(views, Settings::paper());
    QCOMPARE(model.situations().members.size(), size_t{1});
    CAIRN_NEAR(orThrow(model.locate(asked)).pose.position.x_m, x_m, 1e-4);
    CAIRN_NEAR(x_m, 1.55, 0.15);
    const cv::Mat1f weights = model.weights(0, {1, 0});
    QVERIFY(std::isnan(weights(5, 43)) && std::isfinite(weights(5, 45)));
  }

  void blockedSectorIsFoundAndDropped() {
    const Model model = studio_.teach(studio_.line(), Settings::paper());
    const cv::Mat clear = studio_.at({2.3, 2});
    QVERIFY(std::ranges::none_of(orThrow(model.locate(clear)).sectors, &Sector::is_dropped));
    for (size_t sector = 0; const int column : {12, 45, 78}) {
      const Estimate estimate = orThrow(model.locate(blocked(clear, column, 30)));
      QVERIFY(estimate.sectors[sector++].is_dropped);
      QCOMPARE(std::ranges::count_if(estimate.sectors, &Sector::is_dropped), 1);
      QVERIFY(errorOf(estimate, {2.3, 2}) < 0.12);
    }
  }

  void eachRecognitionPicksTheGivenSituation() {
    std::vector<View> views = studio_.line(16, 0.25);
    for (size_t i = 0; i < views.size(); ++i) views[i].place.situation = i < 8 ? 40 : 7;
    for (const Recognition recognition : {Recognition::kManifold, Recognition::kVariance, Recognition::kResidual}) {
      for (const Method method : {Method::kOrf, Method::kPca}) {
        const Model model = studio_.teach(views, {.method = method, .recognition = recognition});
        for (const double x_m : {1.55, 2.2, 3.55, 4.3}) {
          const Estimate estimate = orThrow(model.locate(studio_.at({x_m, 2})));
          QCOMPARE(estimate.situation, x_m < 3 ? 40 : 7);
          QVERIFY(errorOf(estimate, {x_m, 2}) < 0.1);
        }
      }
    }
  }

  // Along a bend, a turned image looks like one from farther on.
  void aTurnedImageIsNeverLocatedElsewhere() {
    std::vector<View> views;
    views.reserve(9);
    for (int i = 0; i < 9; ++i) views.push_back(studio_.viewAt({1 + 0.4 * i, 2}, radians(12.0 * i)));
    const Model model = studio_.teach(views, Settings::paper());
    size_t misled = 0;
    for (int i = 0; i < 9; ++i) {
      const Point place = views[static_cast<size_t>(i)].place.position;
      QVERIFY(orThrow(model.locate(studio_.at(place, radians(12.0 * i)))).is_located);
      for (const double turn_deg : {-36, -24, 24, 36}) {
        const Estimate estimate = orThrow(model.locate(studio_.at(place, radians(12.0 * i + turn_deg))));
        misled += size_t{errorOf(estimate, place) > 0.5};
        QVERIFY(!estimate.is_located || errorOf(estimate, place) <= 0.5);
      }
    }
    QVERIFY(misled > 10);
  }

  void softSwitchingShrinksTheJumpBetweenSituations() {
    const auto largest_jump_m = [&](double softness) {
      const Model model = studio_.teach(
          studio_.line(6, 0.7),
          {.method = Method::kOrf, .grouping = Grouping::kSize, .situation_size = 3, .softness = softness});
      cv::Mat between;
      double jump_m = 0;
      double last_m = std::nan("");
      for (int step = 0; step <= 100; ++step) {
        cv::addWeighted(studio_.at({2.1, 2}), 1 - step / 100.0, studio_.at({4.1, 2}), step / 100.0, 0, between);
        const double x_m = orThrow(model.locate(between)).pose.position.x_m;
        jump_m = std::fmax(jump_m, std::abs(x_m - std::exchange(last_m, x_m)));
      }
      return jump_m;
    };
    QVERIFY(largest_jump_m(0.3) < 0.3 * largest_jump_m(0));
  }

  // Turning changes no histogram, so only that feature keeps a spinning robot's images in order.
  void rankingPrefersTheUnambiguousFeature() {
    std::vector<View> views;
    views.reserve(12);
    for (int i = 0; i < 12; ++i) views.push_back(studio_.viewAt({1.5 + 0.25 * i, 2}, i % 2 == 0 ? 0 : kPi));
    const auto ranked = orThrow(rankFeatures(views, {"intensity", "histogram"}, {}));
    QCOMPARE(ranked[0].name, "histogram");
    QVERIFY(ranked[0].overlap.total() < 0.5 * ranked[1].overlap.total());
    QCOMPARE(orThrow(rankFeatures(views, usualFeatureChoices(), {})).size(), usualFeatureChoices().size());
  }

  void automaticSizeIsTheSmallestThatIsNearlyBest() {
    QCOMPARE(smallestGoodWidth({{30, 0.2}, {48, 0.105}, {72, 0.1}, {120, 0.11}}), 48);
    const auto trials = orThrow(compareWidths(studio_.line(15, 0.25), studio_.camera, {}));
    QCOMPARE(trials.back().width_px, 120);
    QVERIFY(trials.back().mean_error_m < 0.03);
  }
};

const test::Registration<PaperTest> kPaperTest;

}  // namespace cairn::omni

#include "paper_test.moc"
