#undef QT_NO_KEYWORDS
#include <qcustomplot.h>

#include "core/range/analysis.h"
#include "tests/bench/bench.h"
#include "tests/bench/range/long_run.h"
#include "widgets/plot.h"

namespace cairn::bench {
namespace {

constexpr QSize kPlotSize(1200, 400);

range::Analysis millionSamples() { return orThrow(range::analyse(longRun(0.1), {})); }

/// Nine tenths of the curve, a little further on at each frame.
Interval pannedView(int frame) { return {100.0 * (frame % 100), 100.0 * (frame % 100) + 90'000}; }

void panOurs(benchmark::State& state) {
  const range::Analysis analysis = millionSamples();
  const Column<double>& x = analysis.samples().distances_m;
  Plot plot("plot");
  plot.setContent({.x_label = "Travel (m)",
                   .y_label = "Error",
                   .curves = {{"Bound", {x, analysis.detection().bounds}, Hue::kGreen, Curve::Style::kArea},
                              {"Error", {x, analysis.prediction().errors}}}});
  plot.resize(kPlotSize);
  plot.show();
  QCoreApplication::processEvents();
  for (int frame = 0; state.KeepRunning(); ++frame) {
    plot.setView(pannedView(frame));
    plot.repaint();
  }
}

void panCustomPlot(benchmark::State& state) {
  const range::Analysis analysis = millionSamples();
  QCustomPlot plot;
  for (const Column<float>& curve : {analysis.detection().bounds, analysis.prediction().errors}) {
    const double* x = analysis.samples().distances_m.data();
    plot.addGraph()->setData(QVector<double>(x, x + curve.size()), QVector<double>(curve.begin(), curve.end()), true);
    plot.graph()->setAdaptiveSampling(true);
  }
  // It is spared the shading under the bound, which would make it many times slower.
  plot.setNotAntialiasedElements(QCP::aeAll);
  plot.setPlottingHint(QCP::phFastPolylines);
  plot.xAxis->setLabel("Travel (m)");
  plot.yAxis->setLabel("Error");
  plot.rescaleAxes();
  plot.resize(kPlotSize);
  plot.show();
  QCoreApplication::processEvents();
  for (int frame = 0; state.KeepRunning(); ++frame) {
    plot.xAxis->setRange(pannedView(frame).from, pannedView(frame).to);
    plot.replot(QCustomPlot::rpImmediateRefresh);
  }
}

const Case kPlotRedraw("plot.redraw", panOurs, "qcustomplot", panCustomPlot);

}  // namespace
}  // namespace cairn::bench
