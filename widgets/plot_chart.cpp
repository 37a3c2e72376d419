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

/// Further outside the plot, a coordinate would overflow the painter.
constexpr double kFarPx = 1e4;

QList<QPointF> allPointsOf(const Series& series) {
  QList<QPointF> points;
  for (size_t i = 0; i < series.size(); ++i) points.append(series.at(i));
  return points;
}

QPointF toPixel(const PlotChart::Axes& axes, QPointF point) {
  return {axes.toPixelX(point.x()), std::clamp(axes.toPixelY(point.y()), -kFarPx, kFarPx)};
}

/// The stretches between gaps, cut to the area, since SVG is written without clipping.
std::vector<QPolygonF> piecesWithin(const QRectF& area, const QPolygonF& line) {
  std::vector<QPolygonF> pieces;
  bool joined = false;
  for (qsizetype i = 1; i < line.size(); ++i) {
    const QPointF step = line[i] - line[i - 1];
    Interval inside{0, std::isnan(step.y()) ? -1.0 : 1.0};
    const auto keep = [&](double from, double by, double low, double high) {
      if (by == 0) {
        if (from < low || from > high) inside.to = -1;
        return;
      }
      const auto [enters, leaves] = std::minmax({(low - from) / by, (high - from) / by});
      inside = {std::max(inside.from, enters), std::min(inside.to, leaves)};
    };
    keep(line[i - 1].x(), step.x(), area.left(), area.right());
    keep(line[i - 1].y(), step.y(), area.top(), area.bottom());
    if (inside.length() >= 0) {
      if (!joined) pieces.push_back(QPolygonF({line[i - 1] + inside.from * step}));
      pieces.back() << line[i - 1] + inside.to * step;
    }
    joined = inside.length() >= 0 && inside.to == 1;
  }
  return pieces;
}

void shadeUnder(QPainter& painter, const QRectF& area, const QPolygonF& line, double base, const QColor& colour) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  for (QPolygonF piece : piecesWithin({area.left(), -kFarPx, area.width(), 2 * kFarPx}, line)) {
    for (QPointF& point : piece) point.ry() = std::clamp(point.y(), area.top(), area.bottom());
    piece << QPointF(piece.back().x(), base) << QPointF(piece.front().x(), base);
    painter.drawPolygon(piece);
  }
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
PlotChart::PlotChart() : chart_(new QChart), line_(new QLineSeries), x_axis_(new QValueAxis), y_axis_(new QValueAxis) {
  scene_.setItemIndexMethod(QGraphicsScene::NoIndex);
  scene_.addItem(chart_);
  chart_->legend()->hide();
  chart_->setBackgroundVisible(false);
  chart_->addAxis(x_axis_, Qt::AlignBottom);
  chart_->addAxis(y_axis_, Qt::AlignLeft);
  chart_->addSeries(line_);
  line_->attachAxis(x_axis_);
  line_->attachAxis(y_axis_);
  x_axis_->hide();
  y_axis_->hide();
}

PlotChart::Axes PlotChart::arrange(const PlotContent& content, const QSet<QString>& hidden, Interval view,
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
  Axes axes{area, view, content.y_range.value_or(visibleY())};
  axes.x_step = content.categories.empty() ? roundStep(view.length(), area.width() / 70) : 1;
  axes.y_step = roundStep(axes.y.length(), area.height() / 24);
  return axes;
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

QPolygonF PlotChart::lineOf(QPainter& painter, const Axes& axes, const Trace& trace, const Theme& theme) {
  constexpr double kShade = 0.16;
  const Curve& curve = trace.curve;
  if (curve.style == Curve::Style::kDots) return {};
  QPolygonF pixels = trace.points;
  for (QPointF& point : pixels) point = toPixel(axes, point);
  const double base = std::clamp(axes.toPixelY(0), area_.top(), area_.bottom());
  if (static_cast<double>(pixels.size()) > 1.5 * area_.width() &&
      painter.paintEngine()->type() == QPaintEngine::Raster) {
    if (curve.style == Curve::Style::kArea) dense_.add(pixels, theme.colour(curve.hue, kShade), base);
    dense_.add(pixels, theme.colour(curve.hue, curve.opacity));
    return {};
  }
  if (curve.style == Curve::Style::kArea) shadeUnder(painter, area_, pixels, base, theme.colour(curve.hue, kShade));
  return pixels;
}

// A series has no gaps, so it takes each piece in turn.
void PlotChart::drawLine(QPainter& painter, const QPolygonF& line, const Curve& curve, const Theme& theme) {
  for (QPolygonF& piece : piecesWithin(area_, line)) {
    for (QPointF& point : piece) point.ry() = -point.y();
    line_->setPen(QPen(theme.colour(curve.hue, curve.opacity), 1,
                       curve.style == Curve::Style::kDashed ? Qt::DashLine : Qt::SolidLine));
    line_->replace(piece);
    scene_.render(&painter, area_, area_);
  }
}

void PlotChart::draw(QPainter& painter, const Axes& axes, const Theme& theme) {
  painter.save();
  painter.setClipRect(area_);
  painter.setRenderHint(QPainter::Antialiasing, false);
  dense_.begin(area_, painter.device()->devicePixelRatioF());
  std::vector<QPolygonF> lines;
  lines.reserve(traces_.size());
  for (const Trace& trace : traces_) lines.push_back(lineOf(painter, axes, trace, theme));
  dense_.drawOn(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  for (size_t i = 0; i < lines.size(); ++i) drawLine(painter, lines[i], traces_[i].curve, theme);
  painter.setPen(Qt::NoPen);
  for (const Trace& trace : traces_) {
    if (trace.curve.style < Curve::Style::kDots) continue;
    painter.setBrush(theme.colour(trace.curve.hue, trace.curve.opacity));
    for (const QPointF& point : trace.points) {
      if (const QPointF pixel = toPixel(axes, point);
          area_.marginsAdded({1, 1, 1, 1}).contains(pixel) && !std::isnan(point.y()))
        painter.drawEllipse(pixel, 2.8, 2.8);
    }
  }
  painter.restore();
}

}  // namespace cairn
