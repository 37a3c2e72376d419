#include "app/experiments/locate/weight_fit.h"

#include "core/common/random.h"
#include "tests/support/testing.h"

namespace cairn::locate {

class WeightFitTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // With features drawn from two unit Gaussians, the true log ratio is linear, and its slope is their distance.
  void fittedWeightsRecoverAKnownRatio() {
    Random random(1);
    std::vector<Contest> contests(1500, {.is_laser = true, .length_m = 1});
    std::vector<const Contest*> lessons;
    for (Contest& contest : contests) {
      const auto drawn = [&](double mean) {
        Features features{};
        features[kPlainHit] = static_cast<float>(mean + random.normal(1));
        features[kClearWay] = static_cast<float>(random.normal(1));
        features[kLaserConstant] = 1;
        return features;
      };
      contest.truth = drawn(2);
      contest.lookalikes = {drawn(0)};
      lessons.push_back(&contest);
    }
    const Weights weights = fitWeights(lessons);
    CAIRN_NEAR(weights.of[kPlainHit], 2, 0.25);
    CAIRN_NEAR(weights.of[kClearWay], 0, 0.15);
  }
};
const test::Registration<WeightFitTest> kWeightFitTest;

}  // namespace cairn::locate

#include "weight_fit_test.moc"
