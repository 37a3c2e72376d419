#include "widgets/plot_chart.h"

#include <QChart>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QPaintEngine>
#include <QPainter>
#include <QValueAxis>
#include <cmath>

namespace cairn {
namespace {

QList<QPointF> allPointsOf(const Series& series) {
  QList<QPointF> points;
  for (size_t i = 0; i < series.size(); ++i) points.append(series.at(i));
  return points;
}

/// Far outside the plot, a coordinate would overflow the painter.
QPointF toPixel(const PlotChart::Frame& frame, QPointF point) {
  return {frame.toPixelX(point.x()), std::clamp(frame.toPixelY(point.y()), -1e4, 1e4)};
}

void shadeUnder(QPainter& painter, QPolygonF outline, double base, const QColor& colour) {
  outline.removeIf([](QPointF point) { return std::isnan(point.y()); });
  if (outline.empty()) return;
  outline << QPointF(outline.back().x(), base) << QPointF(outline.front().x(), base);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(outline);
}

}  // namespace

double roundStep(double length, double most) {
  const double least = length / std::max(most, 1.0);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

// The chart's own axes lay out rich text at each change of range, which takes longer than drawing the curves.
// So they stay hidden and fixed, one unit to a pixel, and the plot writes the labels.
PlotChart::PlotChart() : chart_(new QChart), x_axis_(new QValueAxis), y_axis_(new QValueAxis) {
  scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
  scene_.addItem(chart_);
  chart_->legend()->hide();
  chart_->setBackgroundVisible(false);
  chart_->addAxis(x_axis_, Qt::AlignBottom);
  chart_->addAxis(y_axis_, Qt::AlignLeft);
  x_axis_->hide();
  y_axis_->hide();
}

PlotChart::Frame PlotChart::arrange(const PlotContent& content, const QSet<QString>& hidden, Interval view,
                                    const QRectF& area) {
  const bool moved = view != view_ || area != area_;
  if (area != area_) {
    chart_->setGeometry(0, 0, area.right(), area.bottom());
    chart_->setPlotArea(area);
    x_axis_->setRange(area.left(), area.right());
    y_axis_->setRange(-area.bottom(), -area.top());
    chart_->layout()->activate();
  }
  view_ = view;
  area_ = area;
  traces_.resize(std::max(traces_.size(), content.curves.size()));
  for (size_t i = 0; i < traces_.size(); ++i) {
    Trace& trace = traces_[i];
    const Curve curve =
        i < content.curves.size() && !hidden.contains(content.curves[i].name) ? content.curves[i] : Curve();
    if (moved || curve.style != trace.curve.style || !curve.series.isSameAs(trace.curve.series)) {
      trace.points = curve.style == Curve::Style::kDots ? allPointsOf(curve.series)
                                                        : decimated(curve.series, view, static_cast<int>(area.width()));
    }
    trace.curve = curve;
  }
  Frame frame{area, view, content.y_range.value_or(visibleY())};
  frame.x_step = content.categories.empty() ? roundStep(view.length(), area.width() / 70) : 1;
  frame.y_step = roundStep(frame.y.length(), area.height() / 24);
  return frame;
}

Interval PlotChart::visibleY() const {
  Interval all;
  for (const Trace& trace : traces_) {
    if (!trace.curve.scales_axis) continue;
    for (const QPointF& point : trace.points) {
      if (std::isfinite(point.y())) all = {std::min(all.from, point.y()), std::max(all.to, point.y())};
    }
  }
  if (all.length() == 0) return {0, 1};
  // Rounding outward keeps the axis still while the curves change a little; the rest is room for the markers.
  const double step = roundStep(all.length(), 12);
  return {std::floor(all.from / step) * step, std::ceil((all.to + 0.1 * all.length()) / step) * step};
}

QPolygonF PlotChart::lineOf(QPainter& painter, const Frame& frame, const Trace& trace, const Theme& theme) {
  constexpr double kShade = 0.16;
  const Curve& curve = trace.curve;
  if (curve.style == Curve::Style::kDots) return {};
  QPolygonF pixels = trace.points;
  for (QPointF& point : pixels) point = toPixel(frame, point);
  const double base = std::clamp(frame.toPixelY(0), area_.top(), area_.bottom());
  if (static_cast<double>(pixels.size()) > 1.5 * area_.width() &&
      painter.paintEngine()->type() == QPaintEngine::Raster) {
    if (curve.style == Curve::Style::kArea) dense_.add(pixels, theme.colour(curve.hue, kShade), base);
    dense_.add(pixels, theme.colour(curve.hue, curve.opacity));
    return {};
  }
  if (curve.style == Curve::Style::kArea) shadeUnder(painter, pixels, base, theme.colour(curve.hue, kShade));
  return pixels;
}

void PlotChart::draw(QPainter& painter, const Frame& frame, const Theme& theme) {
  painter.save();
  painter.setClipRect(area_);
  painter.setRenderHint(QPainter::Antialiasing, false);
  dense_.begin(area_, painter.device()->devicePixelRatioF());
  for (Trace& trace : traces_) {
    if (trace.line == nullptr) {
      trace.line = new QLineSeries;
      chart_->addSeries(trace.line);
      trace.line->attachAxis(x_axis_);
      trace.line->attachAxis(y_axis_);
    }
    QPolygonF line = lineOf(painter, frame, trace, theme);
    for (QPointF& point : line) point.ry() = -point.y();
    const Curve& curve = trace.curve;
    trace.line->setPen(QPen(theme.colour(curve.hue, curve.opacity), 1,
                            curve.style == Curve::Style::kDashed ? Qt::DashLine : Qt::SolidLine));
    trace.line->replace(line);
  }
  dense_.drawOn(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  scene_.render(&painter, area_, area_);
  painter.setPen(Qt::NoPen);
  for (const Trace& trace : traces_) {
    if (trace.curve.style < Curve::Style::kDots) continue;
    painter.setBrush(theme.colour(trace.curve.hue, trace.curve.opacity));
    for (const QPointF& point : trace.points) {
      if (!std::isnan(point.y())) painter.drawEllipse(toPixel(frame, point), 2.8, 2.8);
    }
  }
  painter.restore();
}

}  // namespace cairn
