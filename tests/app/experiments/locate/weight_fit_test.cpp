#include "app/experiments/locate/weight_fit.h"

#include <bit>

#include "tests/support/testing.h"

namespace cairn::locate {

class WeightFitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void slopeAgreesWithFiniteDifferences() {
    Random random(3);
    Comparison comparison{std::vector<Features>(4), 0.25F};
    for (Features& features : comparison.beams)
      std::ranges::generate(features, [&] { return static_cast<float>(random.uniform(-1, 1)); });
    const Weights weights = randomWeights(random);
    Weights slope;
    weights.addSlope(comparison, 1, slope);

    constexpr float kStep = 1e-4F;
    for (size_t i = 0; i < Weights::Flat().size(); ++i) {
      const auto ratio_after = [&](float step) {
        auto values = std::bit_cast<Weights::Flat>(weights);
        values[i] += step;
        return std::bit_cast<Weights>(values).logRatioPerM(comparison);
      };
      CAIRN_NEAR(std::bit_cast<Weights::Flat>(slope)[i], (ratio_after(kStep) - ratio_after(-kStep)) / (2 * kStep),
                 0.01);
    }
  }

  // A feature is drawn from two Gaussians that lie two deviations apart, so the true log ratio rises by 2 for each.
  void fittedWeightsRecoverAKnownRatio() {
    constexpr double kDeviation = 0.2;
    Random random(1);
    const auto reading = [](double telling, double idle) { return Comparison{{featuresOf(telling, idle)}, 1}; };
    const auto drawn = [&](double mean) {
      Trace trace;
      trace.add(reading(mean + random.normal(kDeviation), random.normal(kDeviation)), 1);
      return trace;
    };
    std::vector<Contest> contests(3000, {.is_laser = true, .length_m = 1});
    std::vector<const Contest*> lessons;
    for (Contest& contest : contests) {
      contest.truth = drawn(kDeviation);
      contest.lookalikes = {drawn(-kDeviation)};
      lessons.push_back(&contest);
    }
    const Weights weights = fitWeights(lessons, 1, {});
    const auto rise = [&](double telling, double idle) {
      return (weights.logRatioPerM(reading(telling, idle)) - weights.logRatioPerM(reading(-telling, -idle))) / 2;
    };
    CAIRN_NEAR(rise(kDeviation, 0), 2, 0.3);
    CAIRN_NEAR(rise(0, kDeviation), 0, 0.2);
  }
};
const test::Registration<WeightFitTest> kWeightFitTest;

}  // namespace cairn::locate

#include "weight_fit_test.moc"
