#pragma once

#include <QRectF>
#include <QString>

#include "widgets/theme.h"

class QPainter;

namespace cairn {

enum class Symbol { kLine, kDashes, kPatch, kDot, kFlag, kRing, kDiamond, kCross };

/// At about the size of a letter.
void drawSymbol(QPainter& painter, Symbol symbol, QPointF centre, const QColor& colour);

struct LegendEntry {
  QString name;
  Symbol symbol = Symbol::kLine;
  Hue hue = Hue::kBlue;
  bool dimmed = false;
};

/// Draws as many entries as fit in one row, and returns the place of each that does.
std::vector<QRectF> drawLegend(QPainter& painter, const QRectF& row, const std::vector<LegendEntry>& entries,
                               const Theme& theme);

/// The label that all simulated data carries, at the right end of `row`. Returns the room that it takes.
double drawSimulatedTag(QPainter& painter, const QRectF& row, const Theme& theme);

/// The font of labels in figures: sized in pixels, so that it is the same on screen, in SVG and in PDF.
QFont figureFont();

}  // namespace cairn
