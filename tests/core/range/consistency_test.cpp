#include "core/range/evaluate/consistency.h"

#include "core/common/random.h"
#include "tests/support/testing.h"

namespace cairn::range {
namespace {

using Metres = std::vector<double>;

}  // namespace

class ConsistencyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sumOfSquaresSkipsGaps() {
    const float gap = std::nanf("");
    QCOMPARE(sumOfSquares(std::vector<float>{1, 2, gap, 4}, std::vector<float>{0, 4, 9, 1}), 1.0 + 4 + 9);
  }

  // Eq. 10 and 11: the paper states 1 for a match and 1 / sqrt(2) for a close miss.
  void lmcGivesThePapersCredits() {
    CAIRN_NEAR(lmc(Metres{2}, Metres{2}), 1, 1e-12);
    CAIRN_NEAR(lmc(Metres{2}, Metres{2.2}), 0.70710678, 1e-8);
    CAIRN_NEAR(lmc(Metres{2}, Metres{2.4}), 0.25, 1e-12);
    QCOMPARE(lmc(Metres{2}, Metres{2.6}), 0.0);
    CAIRN_NEAR(lmc(Metres{2, 5, 9}, Metres{2, 5.2}), (1 + 0.70710678) / 3, 1e-8);
    QVERIFY(std::isnan(lmc({}, {})));
  }

  void firingEverywhereFoolsOnlyThePrintedForm() {
    Metres everywhere;
    for (int i = 0; i < 1000; ++i) everywhere.push_back(0.2 * i);
    CAIRN_NEAR(lmc(everywhere, everywhere), 0.5, 0.001);
    CAIRN_NEAR(oneToOneLmc(Metres{2}, Metres{1.8, 2, 2.2}), 1.0 / 3, 1e-12);
  }

  // Two landmarks meet with credit for 0.2 x (1 + 2 x 0.707 + 2 x 0.25) = 0.583 m of the shifts.
  void chanceLevelOfSparseLandmarksIsTheirDensityTimesTheCreditsArea() {
    Random random(3);
    Metres a;
    Metres b;
    for (Metres* run : {&a, &b}) {
      for (int i = 0; i < 2000; ++i) run->push_back(5 * i + random.uniform(0, 3.5));
      for (size_t i = 0; i < run->size(); ++i)
        (*run)[i] += 1.5 * std::sin(0.37 * static_cast<double>(i * (run == &a ? 1 : 3))) + 1.5;
      std::ranges::sort(*run);
    }
    CAIRN_NEAR(chanceLevel(oneToOneLmc, a, b, 10'005), 0.2 * 0.583, 0.015);
    QCOMPARE(oneToOneLmc(a, b), oneToOneLmc(b, a));
  }
};

const test::Registration<ConsistencyTest> kConsistencyTest;

}  // namespace cairn::range

#include "consistency_test.moc"
