#include "widgets/plot_painting.h"

#include <QPainter>
#include <cmath>

#include "widgets/legend.h"

namespace cairn {
namespace {

using Axes = PlotChart::Axes;

template <class Visit>
void forEachTick(Interval range, double step, const Visit& visit) {
  const double first = std::ceil(range.from / step - 1e-9);
  for (int i = 0; i < 200 && (first + i) * step <= range.to + 1e-9 * step; ++i) {
    const double value = (first + i) * step + 0.0;
    visit(value, QString::number(value, 'g', 9));
  }
}

void drawAxes(QPainter& painter, const Axes& axes, const PlotContent& content, const Theme& theme) {
  const QRectF& area = axes.area;
  const auto tick = [&](QLineF line, const QRectF& label, Qt::Alignment alignment, const QString& text) {
    painter.setPen(theme.grid());
    painter.drawLine(line);
    painter.setPen(theme.ink());
    painter.drawText(label, static_cast<int>(alignment), text);
  };
  forEachTick(axes.x, axes.x_step, [&](double x, const QString& number) {
    const double pixel = std::round(axes.toPixelX(x));
    tick({pixel, area.top(), pixel, area.bottom()}, {pixel - 50, area.bottom() + 2, 100, 14}, Qt::AlignCenter,
         content.categories.empty() ? number : content.categories.value(std::lround(x)));
  });
  forEachTick(axes.y, axes.y_step, [&](double y, const QString& number) {
    if (content.y_label.isEmpty()) return;
    const double pixel = std::round(axes.toPixelY(y));
    tick({area.left(), pixel, area.right(), pixel}, {0, pixel - 8, area.left() - 4, 16},
         Qt::AlignRight | Qt::AlignVCenter, number);
  });
  painter.drawText(QRectF(area.left(), area.bottom() + 15, area.width(), 15), Qt::AlignCenter, content.x_label);
  painter.save();
  painter.translate(2, area.center().y());
  painter.rotate(-90);
  painter.drawText(QRectF(-400, 0, 800, 14), Qt::AlignCenter, content.y_label);
  painter.restore();
  painter.setPen(theme.colour(Hue::kGrey));
  painter.drawPolyline(QPolygonF({area.topLeft(), area.bottomLeft(), area.bottomRight()}));
}

void drawShading(QPainter& painter, const Axes& axes, const Shading& shading, const Theme& theme) {
  for (const Interval stretch : shading.within(axes.x, axes.x.length() / axes.area.width())) {
    const double left = axes.toPixelX(stretch.from);
    const QRectF patch(left, axes.area.top(), std::max(axes.toPixelX(stretch.to) - left, 1.0), axes.area.height());
    painter.fillRect(patch & axes.area, theme.colour(shading.hue, 0.25));
  }
}

void drawMarkers(QPainter& painter, const Axes& axes, const Markers& markers, double top, const Theme& theme) {
  const size_t first = firstMarkerFrom(markers, axes.x.from);
  const size_t end = firstMarkerFrom(markers, axes.x.to);
  const bool crowded = static_cast<double>(end - first) > axes.area.width() / 5;
  painter.setRenderHint(QPainter::Antialiasing, !crowded);
  for (size_t i = first; i < end;) {
    const double pixel = axes.toPixelX(markers.x(i));
    if (crowded) {
      painter.fillRect(QRectF(std::floor(pixel), top - 4, 1, 7), theme.colour(markers.hue));
    } else {
      if (markers.stems)
        painter.fillRect(QRectF(pixel - 0.5, top, 1, axes.area.bottom() - top), theme.colour(markers.hue, 0.4));
      drawSymbol(painter, Symbol::kFlag, {pixel, top}, theme.colour(markers.hue));
    }
    i = std::max(i + 1, firstMarkerFrom(markers, axes.toX(std::floor(pixel) + 1)));
  }
}

std::vector<LegendEntry> legendOf(const PlotContent& content, const QSet<QString>& hidden) {
  std::vector<LegendEntry> entries;
  const auto add = [&](const QString& name, Symbol symbol, Hue hue) {
    if (!name.isEmpty() && std::ranges::count(entries, name, &LegendEntry::name) == 0)
      entries.push_back({name, symbol, hue, hidden.contains(name)});
  };
  constexpr std::array kSymbols = {Symbol::kLine, Symbol::kDashes, Symbol::kPatch, Symbol::kDot, Symbol::kDot};
  for (const Curve& curve : content.curves) add(curve.name, kSymbols.at(static_cast<size_t>(curve.style)), curve.hue);
  for (const Markers& markers : content.markers) add(markers.name, Symbol::kFlag, markers.hue);
  for (const Shading& shading : content.shadings) add(shading.name, Symbol::kPatch, shading.hue);
  return entries;
}

}  // namespace

QRectF plotAreaIn(QSize size) {
  return {54, 22, std::max(size.width() - 68.0, 10.0), std::max(size.height() - 54.0, 10.0)};
}

size_t firstMarkerFrom(const Markers& markers, double x) {
  size_t low = 0;
  for (size_t high = markers.count; low < high;) {
    const size_t middle = (low + high) / 2;
    markers.x(middle) < x ? low = middle + 1 : high = middle;
  }
  return low;
}

std::vector<std::pair<QRectF, QString>> paintPlot(QPainter& painter, QSize size, PlotChart& chart,
                                                  const PlotContent& content, const QSet<QString>& hidden,
                                                  Interval view, const Theme& theme) {
  painter.fillRect(QRect({}, size), theme.paper());
  painter.setFont(figureFont());
  if (content.curves.empty()) {
    painter.setPen(theme.colour(Hue::kGrey));
    painter.drawText(QRect({}, size).adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, content.hint);
    return {};
  }
  const Axes axes = chart.arrange(content, hidden, view, plotAreaIn(size));
  drawAxes(painter, axes, content, theme);
  if (content.backdrop) painter.drawImage(axes.area, content.backdrop(view, axes.area.size().toSize(), theme));
  for (const Shading& shading : content.shadings) {
    if (!hidden.contains(shading.name)) drawShading(painter, axes, shading, theme);
  }
  chart.draw(painter, axes, theme);
  const double row_height = std::min(8.0, 0.4 * axes.area.height() / static_cast<double>(content.markers.size() + 1));
  for (double top = axes.area.top() + 4; const Markers& markers : content.markers) {
    if (!hidden.contains(markers.name)) drawMarkers(painter, axes, markers, top, theme);
    top += row_height;
  }
  painter.setRenderHint(QPainter::Antialiasing);
  QRectF row(axes.area.left(), 2, axes.area.width(), 17);
  if (content.simulated) row.setRight(row.right() - drawSimulatedTag(painter, row, theme));
  const auto entries = legendOf(content, hidden);
  std::vector<std::pair<QRectF, QString>> names;
  for (const QRectF& place : drawLegend(painter, row, entries, theme))
    names.emplace_back(place, entries[names.size()].name);
  return names;
}

}  // namespace cairn
