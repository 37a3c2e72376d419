#pragma once

class QByteArray;
class QPainter;
class QRectF;

/// Draws a page, counted from 1, as vectors, which Qt's own reader cannot. Returns false if it cannot be read.
/// It is in the plugin `pdf`, since Poppler is slow to load.
extern "C" bool cairnDrawPdf(const QByteArray& content, int page_number, QPainter& painter, const QRectF& target);
