#pragma once

#include <QRectF>
#include <QString>
#include <vector>

#include "widgets/theme.h"

class QPainter;

namespace cairn {

/// Text that stays readable over a picture, beside a point of the view.
void drawLabel(QPainter& painter, QPointF beside, const QString& text, const Theme& theme);

/// The labels of one painting, which keep clear of each other and within the view. The first to come choose first.
class Labels {
 public:
  Labels(QPainter& painter, const QRectF& view, const Theme& theme) : painter_(painter), view_(view), theme_(theme) {}

  /// For a symbol that no label should cover.
  void keepClear(QPointF centre, double radius);

  /// These draw nothing, and return false, where there is no room.
  bool tryBeside(QPointF point, const QString& text);
  bool tryAt(QPointF centre, const QString& text);

  /// Covers something if it must.
  void drawBeside(QPointF point, const QString& text);

 private:
  QPainter& painter_;
  QRectF view_;
  Theme theme_;
  std::vector<QRectF> taken_;
};

}  // namespace cairn
