#include <opencv2/imgproc.hpp>

#include "core/common/random.h"
#include "core/common/statistics.h"
#include "core/omni/morph/appearance.h"
#include "core/omni/morph/morph.h"
#include "core/omni/morph/view_memory.h"
#include "core/omni/tracker.h"
#include "tests/core/omni/studio.h"
#include "tests/support/testing.h"

namespace cairn::omni {

class RobustTest : public QObject {
  Q_OBJECT

  static double headingErrorDeg(const Estimate& estimate, double truth_rad) {
    return std::abs(degrees(wrapped(estimate.pose.heading_rad - truth_rad)));
  }

  static std::vector<View> withoutHeadings(std::vector<View> views) {
    for (View& view : views) view.place.heading_rad.reset();
    return views;
  }

  const Studio studio_;
  const Model line_ = studio_.teach(studio_.line());

 private Q_SLOTS:
  void blurAgreesWithOpenCvAcrossTheSeam() {
    cv::Mat1f columns(40, 9);
    cv::RNG(1).fill(columns, cv::RNG::UNIFORM, -1, 1);
    Ring ring(40, 9);
    std::copy(columns.begin(), columns.end(), ring.values().begin());
    cv::Mat1f expected;
    cv::GaussianBlur(cv::repeat(columns, 3, 1), expected, {11, 11}, 2, 2, cv::BORDER_REFLECT);
    QVERIFY(cv::norm(expected.rowRange(40, 80), cv::Mat1f(40, 9, ring.blurred(2).values().data()), cv::NORM_INF) <
            1e-5);
    QCOMPARE(ring.turned(-43).columns(38)[4], columns(1, 4));
  }

  void sigmaCoversAnOffsetBesideTheTaughtLine() {
    Random random(1);
    int covered = 0;
    constexpr int kTrials = 60;
    for (int i = 0; i < kTrials; ++i) {
      const Point truth{random.uniform(1.2, 4), 2 + random.uniform(-0.3, 0.3)};
      const Estimate estimate = orThrow(line_.locate(studio_.at(truth, random.uniform(-kPi, kPi))));
      covered += errorOf(estimate, truth) <= 2 * estimate.sigma_m ? 1 : 0;
    }
    CAIRN_NEAR(covered, kTrials, 0.1 * kTrials);
    QVERIFY(orThrow(line_.locate(studio_.at({2.4, 2}))).sigma_m < 0.05);
  }

  void meshIsAChainOnARouteAndTrianglesOnAGrid() {
    std::vector<Point> arc;
    std::vector<Point> grid;
    for (int i = 0; i < 20; ++i) {
      arc.push_back(3 * unitVector(0.2 * i));
      grid.push_back({0.45 * (7 * i % 20 % 5), 0.45 * std::floor(7 * i % 20 / 5.0)});
    }
    QCOMPARE(Mesh::of(arc).links.size(), size_t{19});
    QVERIFY(Mesh::of(arc).triangles.empty());
    QCOMPARE(Mesh::of(grid).triangles.size(), size_t{24});
    QCOMPARE(Mesh::of(grid).links.size(), size_t{43});
    arc.push_back(arc[4]);
    QCOMPARE(countDistinct(arc), size_t{20});
    QCOMPARE(Mesh::of(arc).linksByPlace(21)[20].size(), size_t{1});
  }

  void morphShowsTheTurnTheTravelAndTheViewBetween() {
    const Ring first = appearanceOf(studio_.at({2, 1.7}, 0.4));
    const Ring second = appearanceOf(studio_.at({2.4, 2.1}, 2.4));
    const Travel travel = Travel::between(first, second);
    const Morph morph = Morph::between(first, second, travel);
    CAIRN_NEAR(degrees(travel.turn_rad + morph.turn_rad), degrees(2), 1.5);
    CAIRN_NEAR(degrees(morph.travel_rad), degrees(kPi / 4 - 0.4), 10);
    const Ring truth = appearanceOf(studio_.at({2.2, 1.9}, 0.4 + morph.turn_rad / 2));
    QVERIFY(Difference(morph.middle, truth).mismatch() < 0.3 * Difference(first, truth).mismatch());
  }

  void memoryGivesEachViewItsLikelihoodAndTurn() {
    ViewMemory memory;
    for (const View& view : studio_.line(20, 0.2)) memory.add(appearanceOf(view.panorama));
    for (const double turn_rad : {-3.0, -1.1, 0.0, 0.7, 2.0}) {
      const Ring seen = appearanceOf(studio_.at({4.42, 2}, turn_rad));
      std::vector<Match> matches = memory.glance(seen);
      for (Match& match : matches) match = memory.compare(seen, match);
      const Match best = std::ranges::min(matches, {}, &Match::mismatch);
      QCOMPARE(best.view, size_t{17});
      CAIRN_NEAR(best.turn_rad, turn_rad, 0.02);
      QVERIFY(likelihoodRatio(matches[10].mismatch, best.mismatch) < 0.01);
    }
  }

  void holdsTurnedBlockedAndInOtherLight() {
    Random random(1);
    std::vector<double> errors_m;
    std::vector<double> sigmas_m;
    for (int i = 0; i < 40; ++i) {
      const Pose truth{{random.uniform(1, 4.2), 2}, random.uniform(-kPi, kPi)};
      const int first = static_cast<int>(random.below(90));
      cv::Mat image = studio_.at(truth.position, truth.heading_rad);
      for (int x = 0; x < image.cols; ++x) image.col(x) *= 0.5 + 0.2 * std::cos(2 * kPi * x / image.cols);
      const Estimate estimate = orThrow(line_.locate(blocked(image, first, 30)));
      QVERIFY(estimate.is_located);
      QVERIFY(headingErrorDeg(estimate, truth.heading_rad) < 1.5);
      QVERIFY(std::ranges::any_of(estimate.sectors, [&](const Sector& sector) {
        return sector.is_dropped && std::abs(sector.first_column + 5 - (first + 15)) <= 12;
      }));
      errors_m.push_back(errorOf(estimate, truth.position));
      sigmas_m.push_back(estimate.sigma_m);
    }
    QVERIFY(summarise(errors_m).mean < 0.025);
    QVERIFY(quantile(errors_m, 0.9) < 2 * summarise(sigmas_m).mean);
    QVERIFY(summarise(sigmas_m).mean < 3 * summarise(errors_m).mean);
  }

  void findsPositionAndHeadingOnAGridTaughtAtUnknownHeadings() {
    Random random(2);
    std::vector<View> views;
    views.reserve(20);
    for (int i = 0; i < 20; ++i) {
      views.push_back(studio_.viewAt({2 + 0.45 * (7 * i % 20 % 5), 1.3 + 0.45 * std::floor(7 * i % 20 / 5.0)},
                                     random.uniform(-kPi, kPi)));
    }
    const Model model = studio_.teach(withoutHeadings(views));
    std::vector<double> errors_m;
    for (int i = 0; i < 30; ++i) {
      const Pose truth{{random.uniform(2, 3.8), random.uniform(1.3, 2.65)}, random.uniform(-kPi, kPi)};
      const Estimate estimate = orThrow(model.locate(studio_.at(truth.position, truth.heading_rad)));
      QVERIFY(estimate.is_located);
      QVERIFY(headingErrorDeg(estimate, truth.heading_rad) < 3);
      errors_m.push_back(errorOf(estimate, truth.position));
    }
    QVERIFY(summarise(errors_m).mean < 0.035);
  }

  // The chords pass 3.1 cm inside the circle.
  void followsTheArcOfACurvedRoute() {
    const auto on_arc = [](double angle_rad) { return Point{3, 1.8} + unitVector(angle_rad); };
    std::vector<View> views;
    views.reserve(7);
    for (int i = 0; i < 7; ++i) views.push_back(studio_.viewAt(on_arc(0.5 * i), 0.5 * i + kPi / 2));
    const Model model = studio_.teach(views);
    for (const double angle_rad : {0.25, 1.25, 2.25}) {
      CAIRN_NEAR(length(orThrow(model.locate(studio_.at(on_arc(angle_rad)))).pose.position - Point{3, 1.8}), 1, 0.005);
    }
  }

  void saysUnknownWhereItWasNotTaught() {
    for (const uint64_t seed : {2, 3, 4}) QVERIFY(!orThrow(line_.locate(Studio(seed).at({2.5, 2}))).is_located);
    QVERIFY(!orThrow(studio_.teach(studio_.line(4)).locate(studio_.at({4.5, 2}))).is_located);
    for (const int level : {0, 90, 255}) {
      const Estimate blank = orThrow(line_.locate(cv::Mat(28, 120, CV_8UC1, level)));
      QVERIFY(!blank.is_located);
      QVERIFY(std::isfinite(blank.pose.position.x_m + blank.pose.heading_rad + blank.sigma_m));
    }
  }

  void uncertaintyCoversPlacesJustBeyondTheEnd() {
    for (const double x_m : {0.7, 0.85, 4.35, 4.5}) {
      const Estimate estimate = orThrow(line_.locate(studio_.at({x_m, 2})));
      QVERIFY(!estimate.is_located || errorOf(estimate, {x_m, 2}) < 2 * estimate.sigma_m);
    }
  }

  void twinRoomsAreUnknownUntilAVicinityDecides() {
    std::vector<View> views = studio_.line(5);
    for (const View& twin : studio_.line(5))
      views.push_back({twin.panorama, {twin.place.position + Point{20, 0}, 0.0}});
    const Model model = studio_.teach(views);
    const Estimate torn = orThrow(model.locate(studio_.at({1.7, 2})));
    QVERIFY(!torn.is_located && torn.sigma_m > 10);
    const Estimate told = orThrow(model.locate(studio_.at({1.7, 2}), Vicinity{{22, 2}, 3}));
    QVERIFY(told.is_located && errorOf(told, {21.7, 2}) < 0.04);
  }

  void wrongHeadingsAreOverruledAndReported() {
    std::vector<View> views;
    for (int i = 0; i < 6; ++i) {
      views.push_back(studio_.viewAt({1.5 + 0.4 * i, 2}, 0.6 * i));
      views.back().place.heading_rad = -0.6 * i;
    }
    const Model model = studio_.teach(views);
    QCOMPARE(model.notes().size(), size_t{1});
    QVERIFY(line_.notes().empty());
    QVERIFY(headingErrorDeg(orThrow(model.locate(studio_.at({2.5, 2}, 1))), 1) < 6);
  }

  void anyLayoutOfPlacesGivesFiniteAnswers() {
    Random random(5);
    for (int round = 0; round < 12; ++round) {
      std::vector<View> views = studio_.line(2);
      for (size_t count = random.below(5); count > 0; --count) {
        const Point position =
            random.chance(0.4) ? views[0].place.position : Point{random.uniform(1, 5), random.uniform(1, 3)};
        views.push_back(random.chance(0.3) ? View{cv::Mat::zeros(28, 120, CV_8UC3), {position}}
                                           : studio_.viewAt(position));
      }
      for (const Method method : {Method::kMorph, Method::kOrf, Method::kPca}) {
        const Estimate estimate =
            orThrow(studio_.teach(views, {.method = method}).locate(views[random.below(views.size())].panorama));
        QVERIFY(std::isfinite(estimate.pose.position.x_m + estimate.pose.heading_rad + estimate.sigma_m +
                              estimate.mismatch));
      }
    }
    CAIRN_CONTAINS(
        test::failureOf(Model::train({studio_.viewAt({1, 1}), studio_.viewAt({1, 1}, 2)}, studio_.unwrapper, {})),
        "too few distinct positions");
  }

  void trackerBridgesBlindStretchesAndRecoversFromBeingCarried() {
    Tracker tracker(line_);
    const Pose origin{{-7, 3}, 1};
    const auto step = [&](double x_m, double odometer_m, bool sees) {
      return orThrow(tracker.step(sees ? studio_.at({x_m, 2}) : Studio(9).at({2, 2}),
                                  origin.toOuter(Pose{{1.03 * odometer_m, 0}})));
    };
    QVERIFY(!step(1, 0, false).is_located);
    Estimate estimate;
    for (int i = 1; i <= 15; ++i) estimate = step(1 + 0.1 * i, 0.1 * i, true);
    const double seeing_sigma_m = estimate.sigma_m;
    for (int i = 16; i <= 25; ++i) estimate = step(1 + 0.1 * i, 0.1 * i, false);
    QVERIFY(estimate.is_located && errorOf(estimate, {3.5, 2}) < 0.06 && estimate.sigma_m > 2 * seeing_sigma_m);
    QVERIFY(!step(1.3, 2.5, true).is_located);
    for (int i = 0; i < 3; ++i) estimate = step(1.3, 2.5, true);
    QVERIFY(estimate.is_located && errorOf(estimate, {1.3, 2}) < 0.04);
  }

  void savedModelsAnswerExactlyAsBefore() {
    const test::Scratch scratch;
    const cv::Mat asked = studio_.at({2.3, 2});
    for (const Model& model : {line_, studio_.teach(studio_.line(), Settings::paper())}) {
      orThrow(model.save(scratch.path("a.model")));
      const Model loaded = orThrow(Model::load(scratch.path("a.model")));
      QVERIFY(loaded.settings() == model.settings());
      QVERIFY(orThrow(loaded.locate(asked)).pose == orThrow(model.locate(asked)).pose);
    }
  }

  void anyDamageToAModelIsNamed() {
    const test::Scratch scratch;
    orThrow(line_.save(scratch.path("good.model")));
    const std::string good = scratch.read("good.model");
    Random random(1);
    for (int round = 0; round < 60; ++round) {
      std::string bytes = good;
      const size_t at = random.below(round % 3 == 0 ? 1500 : bytes.size());
      round % 2 == 0 ? bytes.resize(at) : static_cast<void>(bytes[at] ^= 4);
      CAIRN_CONTAINS(test::failureOf(Model::load(scratch.write("bad.model", bytes))), "bad.model");
    }
    CAIRN_CONTAINS(test::failureOf(Model::load(scratch.write("cut.model", good.substr(0, 9000)))), "damaged");
  }

  void trainingCanBeCancelled() {
    for (const Settings& settings : {Settings(), Settings::paper()}) {
      const Progress stopping([](double share) { return share < 0.3; });
      QVERIFY_THROWS_EXCEPTION(Cancelled,
                               static_cast<void>(Model::train(studio_.line(), studio_.unwrapper, settings, stopping)));
    }
  }
};

const test::Registration<RobustTest> kRobustTest;

}  // namespace cairn::omni

#include "robust_test.moc"
