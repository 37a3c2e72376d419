#pragma once

#include "widgets/plot_chart.h"

namespace cairn {

/// The part of a plot of this size that lies within its axes. Stacked plots of one width line up.
QRectF plotAreaIn(QSize size);

/// The first of the markers at or after this x.
size_t firstMarkerFrom(const Markers& markers, double x);

/// Draws a whole plot: axes, shading, curves, markers and legend. Returns where each name of the legend is.
std::vector<std::pair<QRectF, QString>> paintPlot(QPainter& painter, QSize size, PlotChart& chart,
                                                  const PlotContent& content, const QSet<QString>& hidden,
                                                  Interval view, const Theme& theme);

}  // namespace cairn
