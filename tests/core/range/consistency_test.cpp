#include "core/range/consistency.h"

#include "tests/support/testing.h"

namespace cairn::range {

class ConsistencyTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void sumOfSquaresSkipsGaps() {
    const float gap = std::nanf("");
    QCOMPARE(sumOfSquares(std::vector<float>{1, 2, gap, 4}, std::vector<float>{0, 4, 9, 1}), 1.0 + 4 + 9);
  }
};

const test::Registration<ConsistencyTest> kConsistencyTest;

}  // namespace cairn::range

#include "consistency_test.moc"
