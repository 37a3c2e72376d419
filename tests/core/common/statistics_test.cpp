#include "core/common/statistics.h"

#include "tests/support/testing.h"

namespace cairn {

class StatisticsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void summaryLeavesOutMissingValues() {
    const Summary summary = summarise(std::vector<double>{2, 4, std::nan(""), 4, 4, 5, 5, 7, 9});
    QCOMPARE(summary.count, 8U);
    QCOMPARE(summary.mean, 5.0);
    CAIRN_NEAR(summary.deviation, std::sqrt(32.0 / 7), 1e-12);
    QCOMPARE(summary.least, 2.0);
    QCOMPARE(summary.most, 9.0);
  }

  // Student's sleep data, whose result is in every textbook.
  void pairedTestGivesThePublishedFigures() {
    const std::vector<double> a = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    const std::vector<double> b = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    const TTest test = pairedTTest(a, b);
    CAIRN_NEAR(test.t, -4.0621, 1e-4);
    CAIRN_NEAR(test.p, 0.002833, 1e-6);
  }
};

const test::Registration<StatisticsTest> kStatisticsTest;

}  // namespace cairn

#include "statistics_test.moc"
