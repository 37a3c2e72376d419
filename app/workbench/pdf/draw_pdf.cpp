#include "app/workbench/pdf/draw_pdf.h"

#include <poppler-qt6.h>

#include <QPainter>

extern "C" bool cairnDrawPdf(const QByteArray& content, int page_number, QPainter& painter, const QRectF& target) {
  const auto document = Poppler::Document::loadFromData(content);
  if (!document || document->isLocked()) return false;
  document->setRenderBackend(Poppler::Document::QPainterBackend);
  const auto page = document->page(page_number - 1);
  if (!page || page->pageSizeF().isEmpty()) return false;
  // Poppler replaces the painter's transform, so the page is placed by the window, in fractions of a pixel.
  constexpr double kUnitsPerPixel = 16;
  constexpr double kPointsPerInch = 72;
  const QRectF place = painter.worldTransform().mapRect(target);
  const QRectF window = QRectF(painter.window()).translated(-place.topLeft());
  painter.save();
  painter.resetTransform();
  painter.setWindow(QRectF(kUnitsPerPixel * window.topLeft(), kUnitsPerPixel * window.size()).toRect());
  const double per_inch = kUnitsPerPixel * kPointsPerInch;
  const bool is_drawn = page->renderToPainter(&painter, per_inch * place.width() / page->pageSizeF().width(),
                                              per_inch * place.height() / page->pageSizeF().height());
  painter.restore();
  return is_drawn;
}
