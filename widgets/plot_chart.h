#pragma once

#include <QGraphicsScene>
#include <QSet>

#include "widgets/dense_layer.h"
#include "widgets/plot_content.h"

class QChart;
class QLineSeries;
class QValueAxis;

namespace cairn {

/// A round step that cuts `length` into at most `most` parts.
double roundStep(double length, double most);

/// The part of a plot that Qt Charts draws: the curves. No other file knows that library.
class PlotChart {
 public:
  /// Where data lands on the screen.
  struct Axes {
    QRectF area;
    Interval x;
    Interval y;
    double x_step = 1;
    double y_step = 1;

    [[nodiscard]] double toPixelX(double value) const {
      return area.left() + (value - x.from) / x.length() * area.width();
    }
    [[nodiscard]] double toPixelY(double value) const {
      return area.bottom() - (value - y.from) / y.length() * area.height();
    }
    [[nodiscard]] double toX(double pixel) const { return x.from + (pixel - area.left()) / area.width() * x.length(); }
  };

  PlotChart();

  /// Decimates what has changed since the last call, and chooses the y axis.
  Axes arrange(const PlotContent& content, const QSet<QString>& hidden, Interval view, const QRectF& area);
  void draw(QPainter& painter, const Axes& axes, const Theme& theme);

 private:
  struct Trace {
    Curve curve;
    QList<QPointF> points;
  };

  [[nodiscard]] Interval visibleY() const;
  /// Shades the curve, and returns what is left for the chart to draw of it, in pixels.
  QPolygonF lineOf(QPainter& painter, const Axes& axes, const Trace& trace, const Theme& theme);
  void drawLine(QPainter& painter, const QPolygonF& line, const Curve& curve, const Theme& theme);

  QGraphicsScene scene_;
  QChart* chart_;
  QLineSeries* line_;
  QValueAxis* x_axis_;
  QValueAxis* y_axis_;
  std::vector<Trace> traces_;
  DenseLayer dense_;
  Interval view_;
  QRectF area_;
};

}  // namespace cairn
