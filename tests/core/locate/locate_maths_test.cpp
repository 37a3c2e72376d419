#include <opencv2/core.hpp>

#include "core/common/random.h"
#include "core/locate/belief.h"
#include "core/matching/distance_field.h"
#include "tests/support/testing.h"

namespace cairn::locate {
namespace {

/// Measures x alone, with an error of 0.1 m.
class RulerEvidence final : public SampledEvidence {
 public:
  void weigh(size_t /*node*/, std::span<const Pose> poses, std::span<double> scores) const override {
    for (size_t i = 0; i < poses.size(); ++i) scores[i] -= std::pow((poses[i].position.x_m - 0.1) / 0.1, 2) / 2;
  }
  [[nodiscard]] Likelihood judge(size_t /*node*/, const Pose& /*pose*/) const override { return {}; }
  [[nodiscard]] std::vector<Candidate> propose() const override { return {}; }
};

}  // namespace

class LocateMathsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aDistanceFieldAgreesWithBruteForce() {
    Random random(1);
    std::vector<Point> points(30);
    for (Point& point : points) point = {random.uniform(-2, 2), random.uniform(0, 3)};
    const auto field = matching::DistanceField::ofPoints(points, matching::Lattice::over({-3, -1}, {3, 4}, 0.05), 2);
    for (int i = 0; i < 500; ++i) {
      const Point place{random.uniform(-2.5, 2.5), random.uniform(-0.5, 3.5)};
      const Point nearest = std::ranges::min(points, {}, [&](Point point) { return length(point - place); });
      CAIRN_NEAR(field.sample(place).distance_m, std::min(length(nearest - place), 2.0),
                 0.04 + 0.02 * length(nearest - place));
    }
    const auto lone = matching::DistanceField::ofPoints(std::array{Point()}, field.lattice(), 2);
    CAIRN_NEAR(length(lone.sample({0.6, 0.8}).gradient - Point{0.6, 0.8}), 0, 0.2);
    CAIRN_NEAR(field.at({50, 0}), 2, 1e-9);
  }

  void sampledEvidenceAgreesWithTheKalmanFilter() {
    PoseGaussian pose{{}, Spread{0.1, 0.2, 0.05}.covariance()};
    RulerEvidence().absorb(0, pose);
    CAIRN_NEAR(pose.mean.position.x_m, 0.05, 0.012);
    CAIRN_NEAR(pose.spread().along_m, 0.1 / std::numbers::sqrt2, 0.012);
    CAIRN_NEAR(pose.mean.position.y_m, 0, 1e-9);
  }

  void aWallTellsNothingAlongItself() {
    PoseSolver solver({{}, Spread{0.2, 0.2, 0.001}.covariance()}, radians(5));
    Random random(1);
    for (int i = 0; i < 40; ++i) solver.add({0, 1}, unitVector(kPi / 2 + random.normal(radians(3))), 0.1, 100);
    solver.step();
    CAIRN_NEAR(solver.pose().position.y_m, -0.1 * 4000 / (4000 + 25), 0.003);
    CAIRN_NEAR(solver.posterior().spread().along_m, 0.2, 0.002);
  }

  void theSpreadDoesNotDependOnTheSizeOfTheSteps() {
    const Map ground;
    const auto after = [&](int steps) {
      Hypothesis hypothesis(ground, {}, {}, 1);
      for (int i = 0; i < steps; ++i) hypothesis.move({{4.0 / steps, 0}, 0});
      return hypothesis.gaussian().spread();
    };
    CAIRN_NEAR(after(20).along_m, after(400).along_m, 1e-3);
    CAIRN_NEAR(after(20).side_m, after(400).side_m, 0.01);
  }
};
const test::Registration<LocateMathsTest> kLocateMathsTest;

}  // namespace cairn::locate

#include "locate_maths_test.moc"
