#include "widgets/legend.h"

#include <QFontInfo>
#include <QGuiApplication>
#include <QPainter>

namespace cairn {

void drawSymbol(QPainter& painter, Symbol symbol, QPointF centre, const QColor& colour) {
  const auto at = [&](double x, double y) { return centre + QPointF(x, y); };
  const bool filled = symbol == Symbol::kDot || symbol == Symbol::kFlag || symbol == Symbol::kDiamond;
  painter.setPen(filled ? QPen(Qt::NoPen) : QPen(colour, 1.6, symbol == Symbol::kDashes ? Qt::DotLine : Qt::SolidLine));
  painter.setBrush(filled ? QBrush(colour) : QBrush());
  switch (symbol) {
    case Symbol::kLine:
    case Symbol::kDashes:
      return painter.drawLine(at(-7, 0), at(7, 0));
    case Symbol::kPatch:
      return painter.fillRect(QRectF(at(-6, -5), at(6, 5)),
                              QColor(colour.red(), colour.green(), colour.blue(), colour.alpha() / 3));
    case Symbol::kDot:
      return painter.drawEllipse(centre, 3.5, 3.5);
    case Symbol::kRing:
      return painter.drawEllipse(centre, 6.0, 6.0);
    case Symbol::kFlag:
      return painter.drawConvexPolygon(QPolygonF({at(-4, -4), at(4, -4), at(0, 4)}));
    case Symbol::kDiamond:
      return painter.drawConvexPolygon(QPolygonF({at(-6, 0), at(0, -6), at(6, 0), at(0, 6)}));
    case Symbol::kCross:
      return painter.drawLines(QList<QPointF>{at(-4, -4), at(4, 4), at(-4, 4), at(4, -4)});
  }
}

std::vector<QRectF> drawLegend(QPainter& painter, const QRectF& row, const std::vector<LegendEntry>& entries,
                               const Theme& theme) {
  std::vector<QRectF> places;
  double left = row.left();
  for (const LegendEntry& entry : entries) {
    const QString name = painter.fontMetrics().elidedText(entry.name, Qt::ElideMiddle, 170);
    const QRectF place(left, row.top(), 20 + painter.fontMetrics().horizontalAdvance(name), row.height());
    if (place.right() > row.right()) break;
    const double opacity = entry.dimmed ? 0.35 : 1;
    drawSymbol(painter, entry.symbol, {left + 8, place.center().y()}, theme.colour(entry.hue, opacity));
    painter.setPen(theme.colour(Hue::kInk, opacity));
    painter.drawText(place.adjusted(19, 0, 8, 0), Qt::AlignVCenter, name);
    places.push_back(place);
    left = place.right() + 10;
  }
  return places;
}

double drawSimulatedTag(QPainter& painter, const QRectF& row, const Theme& theme) {
  const QString text = "Simulated";
  const double width = painter.fontMetrics().horizontalAdvance(text) + 10;
  const QRectF tag(row.right() - width, row.center().y() - 8, width, 16);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme.colour(Hue::kOrange, 0.35));
  painter.drawRoundedRect(tag, 3, 3);
  painter.setPen(theme.ink());
  painter.drawText(tag, Qt::AlignCenter, text);
  return width + 4;
}

QFont figureFont() {
  QFont font(QFontInfo(QGuiApplication::font()).family());
  font.setPixelSize(11);
  return font;
}

}  // namespace cairn
