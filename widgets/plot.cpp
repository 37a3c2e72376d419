#include "widgets/plot.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "widgets/legend.h"
#include "widgets/plot_painting.h"

namespace cairn {

Plot::Plot(const QString& name, QWidget* parent) : QWidget(parent), chart_(std::make_unique<PlotChart>()) {
  setObjectName(name);
  setMinimumSize(180, 110);
  setAttribute(Qt::WA_OpaquePaintEvent);
  offerExport(*this);
  connect(addAction("Show all"), &QAction::triggered, this, [this] { moveView({}); });
}

Plot::~Plot() = default;

void Plot::setContent(PlotContent content) {
  content_ = std::move(content);
  redraw();
}

void Plot::setView(std::optional<Interval> view) {
  if (std::exchange(view_, view) != view) redraw();
}

void Plot::setCursorAt(std::optional<double> x) {
  cursor_x_ = x;
  update();
}

void Plot::setSelectedMarker(std::optional<size_t> index) {
  selected_ = index;
  update();
}

double Plot::pixelOf(double x) const { return PlotChart::Axes{plotAreaIn(size()), view()}.toPixelX(x); }

double Plot::xAt(double pixel) const { return PlotChart::Axes{plotAreaIn(size()), view()}.toX(pixel); }

void Plot::redraw() {
  stale_ = true;
  update();
}

void Plot::drawFigure(QPainter& painter, QSize size) {
  PlotChart chart;
  paintPlot(painter, size, chart, content_, hidden_, view(), Theme());
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  const Theme theme = Theme::of(palette());
  if (const QSize pixels = size() * devicePixelRatioF(); picture_.size() != pixels) {
    picture_ = QImage(pixels, QImage::Format_RGB32);
    picture_.setDevicePixelRatio(devicePixelRatioF());
    stale_ = true;
  }
  if (std::exchange(stale_, false)) {
    QPainter painter(&picture_);
    legend_ = paintPlot(painter, size(), *chart_, content_, hidden_, view(), theme);
  }
  QPainter painter(this);
  painter.drawImage(0, 0, picture_);
  if (content_.curves.empty()) return;
  const QRectF area = plotAreaIn(size());
  painter.setClipRect(area.adjusted(-1, -4, 1, 0));
  if (cursor_x_) painter.fillRect(QRectF(pixelOf(*cursor_x_) - 0.5, area.top(), 1, area.height()), theme.ink());
  if (selected_ && !content_.markers.empty() && *selected_ < content_.markers[0].count) {
    painter.setRenderHint(QPainter::Antialiasing);
    drawSymbol(painter, Symbol::kRing, {pixelOf(content_.markers[0].x(*selected_)), area.top() + 3}, theme.ink());
  }
}

void Plot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) redraw();
  QWidget::changeEvent(event);
}

void Plot::moveView(std::optional<Interval> view) {
  if (view) {
    const Interval all = content_.extent();
    const double from = std::max(std::min(view->from, all.to - view->length()), all.from);
    view = view->length() >= all.length() ? std::nullopt : std::optional(Interval{from, from + view->length()});
  }
  setView(view);
  Q_EMIT viewMoved(view);
}

void Plot::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(0.8, event->angleDelta().y() / 120.0);
  const double fixed = xAt(event->position().x());
  const Interval zoomed{std::lerp(fixed, view().from, factor), std::lerp(fixed, view().to, factor)};
  if (zoomed.length() > 1e-7 * content_.extent().length()) moveView(zoomed);
}

void Plot::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::RightButton) drag_ = Drag{event->position().x(), view()};
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  const double pixels = event->position().x() - drag_->from_pixel;
  drag_->moved = drag_->moved || std::abs(pixels) >= QApplication::startDragDistance();
  const double shift = pixels / plotAreaIn(size()).width() * drag_->view.length();
  if (drag_->moved) moveView(Interval{drag_->view.from - shift, drag_->view.to - shift});
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
  const auto drag = std::exchange(drag_, std::nullopt);
  if (drag && !drag->moved && event->button() == Qt::LeftButton) click(event->position());
}

void Plot::mouseDoubleClickEvent(QMouseEvent* event) {
  event->position().y() < plotAreaIn(size()).top() ? mousePressEvent(event) : moveView({});
}

void Plot::click(QPointF place) {
  for (const auto& [spot, name] : legend_) {
    if (!spot.contains(place)) continue;
    if (!hidden_.remove(name)) hidden_.insert(name);
    return redraw();
  }
  if (content_.curves.empty()) return;
  if (!content_.markers.empty() && content_.markers[0].count > 0) {
    const Markers& markers = content_.markers[0];
    const auto gap = [&](size_t index) { return std::abs(pixelOf(markers.x(index)) - place.x()); };
    size_t nearest = std::min(firstMarkerFrom(markers, xAt(place.x())), markers.count - 1);
    if (nearest > 0 && gap(nearest - 1) < gap(nearest)) --nearest;
    if (gap(nearest) <= 5) {
      Q_EMIT markerClicked(nearest);
      return;
    }
  }
  Q_EMIT clicked(xAt(place.x()));
}

}  // namespace cairn
