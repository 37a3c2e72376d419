#include "widgets/plot.h"

#include <QApplication>
#include <QTemporaryDir>
#include <QWheelEvent>

#include "core/common/random.h"
#include "core/formats/text/qt_text.h"
#include "tests/support/testing.h"

namespace cairn {

class PlotTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void decimationKeepsEachPeakAndEachGap() {
    Random random(1);
    for (const size_t stride : {1, 3}) {
      Series series{.stride = stride, .offset = stride - 1};
      for (int i = 0; i < 100'000; ++i) {
        series.x.append(i);
        const bool gap = (i >= 40'000 && i < 42'000) || random.chance(0.01);
        std::ranges::fill(series.y.extend(stride), i == 777      ? 9.0F
                                                   : i == 90'001 ? -9.0F
                                                   : gap         ? std::nanf("")
                                                                 : static_cast<float>(random.uniform()));
      }
      const QList<QPointF> points = decimated(series, {0, 99'999}, 500);
      QVERIFY(points.size() <= 1004);
      for (const QPointF& point : points) QCOMPARE(std::isnan(point.y()), point.x() > 40'000 && point.x() < 42'000);
      for (const QPointF peak : {QPointF(777, 9), QPointF(90'001, -9)}) {
        QCOMPARE(
            std::ranges::count_if(
                points, [&](QPointF point) { return point.y() == peak.y() && std::abs(point.x() - peak.x()) <= 200; }),
            1);
      }
    }
  }

  void anExportedCurveStaysOutOfItsGapsAndWithinTheAxes() {
    const QTemporaryDir folder;
    for (const auto style : {Curve::Style::kLine, Curve::Style::kDashed, Curve::Style::kArea}) {
      Plot plot("plot");
      plot.resize(600, 200);
      const auto series = Series::of({{0, 0.5}, {20, 9}, {40, 0.5}, {50, std::nan("")}, {60, 0.5}, {200, 0.8}});
      plot.setContent({.curves = {{"", series, Hue::kRed, style}}, .y_range = Interval{0, 1}});
      plot.setView(Interval{0, 100});
      QVERIFY(exportView(plot, toPath(folder.filePath("plot.svg")), plot.size()));
      for (const QImage& image : {QImage(folder.filePath("plot.svg")).scaled(plot.size()), plot.grab().toImage()}) {
        QCOMPARE(image.size(), plot.size());
        const auto has_red = [&](int left, int top, int right, int bottom) {
          for (int y = top; y < bottom; ++y) {
            for (int x = left; x < right; ++x) {
              if (qRed(image.pixel(x, y)) > qBlue(image.pixel(x, y)) + 15) return true;
            }
          }
          return false;
        };
        const auto column = [&](double x) { return static_cast<int>(plot.pixelOf(x)); };
        QVERIFY(has_red(column(0), 0, column(39), 200) && has_red(column(61), 0, column(100), 200));
        QVERIFY(!has_red(column(41), 0, column(59), 200));
        QVERIFY(!has_red(0, 0, 600, 19) && !has_red(column(100) + 3, 0, 600, 200));
      }
    }
  }

  void eventsAreHandledDuringAnExportWhichOutlivesItsView() {
    const test::Scratch scratch;
    auto plot = std::make_unique<Plot>("plot");
    plot->setContent({.curves = {{"line", Series::of({{0, 1}, {2, 3}})}}});
    QMetaObject::invokeMethod(
        this, [&] { plot.reset(); }, Qt::QueuedConnection);
    QVERIFY(exportView(*plot, scratch.path("plot.csv")));
    QVERIFY(plot == nullptr);
    CAIRN_CONTAINS(toQt(scratch.read("plot.csv")), "line,2,3");
  }

  void aLeapInADenseCurveIsALineAndNotABlock() {
    std::vector<QPointF> points;
    for (int i = 0; i < 10'000; ++i) points.emplace_back(i < 5000 ? i : i + 1000, i < 5000 ? 0.1 : 1.0);
    Plot plot("plot");
    plot.resize(600, 200);
    plot.setContent({.curves = {{"", Series::of(points), Hue::kRed}}});
    const QImage image = plot.grab().toImage();
    int red_rows = 0;
    for (int y = 0; y < image.height(); ++y) {
      const QRgb pixel = image.pixel(static_cast<int>(plot.pixelOf(5500)), y);
      red_rows += qRed(pixel) > qBlue(pixel) + 50 ? 1 : 0;
    }
    QVERIFY2(red_rows >= 1 && red_rows <= 6, qPrintable(QString::number(red_rows)));
  }

  void theWheelZoomsAboutThePointerAndADoubleClickShowsAll() {
    Plot plot("plot");
    plot.resize(600, 200);
    plot.setContent({.curves = {{"line", Series::of({{0, 0}, {100, 1}})}}});
    const QPointF pointer(plot.pixelOf(25), 100);
    QWheelEvent wheel(pointer, pointer, {}, {0, 360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&plot, &wheel);
    CAIRN_NEAR(plot.view().length(), 51.2, 1e-9);
    CAIRN_NEAR(plot.pixelOf(25), pointer.x(), 1e-6);
    QTest::mouseDClick(&plot, Qt::LeftButton);
    QCOMPARE(plot.view().length(), 100.0);
  }

  void aClickInTheLegendHidesItsCurve() {
    Plot plot("plot");
    plot.resize(600, 200);
    plot.setContent({.curves = {{"line", Series::of({{0, 0}, {100, 1}}), Hue::kRed}}});
    const auto is_drawn = [&] {
      const QImage image = plot.grab().toImage();
      for (int y = 30; y < 160; ++y) {
        if (qRed(image.pixel(310, y)) > qBlue(image.pixel(310, y)) + 50) return true;
      }
      return false;
    };
    QVERIFY(is_drawn());
    QTest::mouseClick(&plot, Qt::LeftButton, {}, {70, 10});
    QVERIFY(!is_drawn());
  }
};

const test::Registration<PlotTest> kPlotTest;

}  // namespace cairn

#include "plot_test.moc"
