#include "widgets/labels.h"

#include <QPainter>
#include <algorithm>

namespace cairn {
namespace {

constexpr double kLabelGap = 8;

QString shortenedLabel(const QPainter& painter, const QString& text) {
  return painter.fontMetrics().elidedText(text.simplified(), Qt::ElideRight, 260);
}

QSizeF labelSize(const QPainter& painter, const QString& text) {
  return {painter.fontMetrics().horizontalAdvance(shortenedLabel(painter, text)) + 6.0, 15};
}

QRectF aboveRight(QPointF point, QSizeF size) { return {point + QPointF(kLabelGap, -size.height() - 1), size}; }

void drawLabelIn(QPainter& painter, const QRectF& box, const QString& text, const Theme& theme) {
  painter.fillRect(box, theme.veil());
  painter.setPen(theme.ink());
  painter.drawText(box, Qt::AlignCenter, shortenedLabel(painter, text));
}

}  // namespace

void drawLabel(QPainter& painter, QPointF beside, const QString& text, const Theme& theme) {
  if (!text.isEmpty()) drawLabelIn(painter, aboveRight(beside, labelSize(painter, text)), text, theme);
}

void Labels::keepClear(QPointF centre, double radius) {
  taken_.emplace_back(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
}

bool Labels::tryAt(QPointF centre, const QString& text) {
  QRectF box({}, labelSize(painter_, text));
  box.moveCenter(centre);
  if (!view_.contains(box) || std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); }))
    return false;
  drawLabelIn(painter_, box, text, theme_);
  taken_.push_back(box);
  return true;
}

bool Labels::tryBeside(QPointF point, const QString& text) {
  const QPointF corner = aboveRight({}, labelSize(painter_, text)).center();
  const double aside = corner.x();
  const double above = corner.y();
  const std::initializer_list<QPointF> offsets = {{aside, above},   {aside, -above},        {-aside, above},
                                                  {-aside, -above}, {0, above - kLabelGap}, {0, kLabelGap - above}};
  return std::ranges::any_of(offsets, [&](QPointF offset) { return tryAt(point + offset, text); });
}

void Labels::drawBeside(QPointF point, const QString& text) {
  if (text.isEmpty() || tryBeside(point, text)) return;
  drawLabelIn(painter_, taken_.emplace_back(aboveRight(point, labelSize(painter_, text))), text, theme_);
}

}  // namespace cairn
