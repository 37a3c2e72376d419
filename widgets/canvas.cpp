#include "widgets/canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "widgets/plot_chart.h"

namespace cairn {
namespace {

constexpr double kLegendHeight = 20;
constexpr double kScaleBarHeight = 26;

void drawScaleBar(QPainter& painter, const Viewport& viewport, double metres_per_unit) {
  const double pixels_per_m = viewport.zoom() / metres_per_unit;
  const double length_m = roundStep(50 / pixels_per_m, 1);
  const QPointF left(12, viewport.size.height() - 10);
  const QPointF right = left + QPointF(length_m * pixels_per_m, 0);
  const QRectF box(left - QPointF(5, 18), right + QPointF(5, 4));
  painter.fillRect(box, viewport.theme.veil());
  painter.setPen(QPen(viewport.theme.ink(), 1.5));
  painter.drawPolyline(QPolygonF({left - QPointF(0, 4), left, right, right - QPointF(0, 4)}));
  painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop, QString::number(length_m) + " m");
}

}  // namespace

void drawRobot(QPainter& painter, QPointF place, QPointF forward, const Theme& theme) {
  QTransform frame = QTransform::fromTranslate(place.x(), place.y());
  frame.rotateRadians(std::atan2(forward.y(), forward.x()));
  painter.setPen(theme.paper());
  painter.setBrush(theme.ink());
  painter.drawPolygon(frame.map(QPolygonF({{9, 0}, {-6, 6}, {-3, 0}, {-6, -6}})));
}

Canvas::Canvas(const QString& name, Up up, QWidget* parent) : QWidget(parent), up_(up) {
  setObjectName(name);
  setMinimumSize(120, 90);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_OpaquePaintEvent);
  offerExport(*this);
  connect(addAction("Show all"), &QAction::triggered, this, &Canvas::showAll);
}

void Canvas::setPainting(Painting painting) {
  painting_ = std::move(painting);
  update();
}

void Canvas::setExtent(const QRectF& scene) {
  extent_ = scene;
  update();
}

void Canvas::setLegend(std::vector<LegendEntry> legend, bool simulated) {
  legend_ = std::move(legend);
  simulated_ = simulated;
  update();
}

void Canvas::setMetresPerUnit(double metres) {
  metres_per_unit_ = metres;
  update();
}

void Canvas::setHint(const QString& hint) {
  hint_ = hint;
  update();
}

void Canvas::setTool(CanvasTool* tool) {
  if (std::exchange(drag_, Drag::kNone) == Drag::kTool) tool_->release({viewport().toScene(last_place_), last_place_});
  tool_ = tool;
  update();
}

void Canvas::showAll() {
  look_.reset();
  update();
}

void Canvas::centreOn(QPointF scene) {
  look_ = Look{scene, lookFor(size()).zoom};
  update();
}

void Canvas::keepInView(QPointF scene) {
  if (drag_ == Drag::kNone && !extent_.isEmpty() && !viewport().rect().contains(viewport().toView(scene)))
    centreOn(scene);
}

void Canvas::zoomBy(double factor, QPointF about_view) {
  const QPointF fixed = viewport().toScene(about_view);
  const Look before = lookFor(size());
  const double whole = wholeLook(size()).zoom;
  const double zoom = std::clamp(before.zoom * factor, whole / 200, whole * 2000);
  look_ = Look{fixed + (before.centre - fixed) * before.zoom / zoom, zoom};
  update();
}

Canvas::Look Canvas::wholeLook(QSize size) const {
  if (extent_.isEmpty()) return {};
  const double top = legend_.empty() && !simulated_ ? 0 : kLegendHeight;
  const double bottom = metres_per_unit_ > 0 ? kScaleBarHeight : 0;
  const double zoom = std::max(
      std::min((size.width() - 4) / extent_.width(), (size.height() - 4 - top - bottom) / extent_.height()), 1e-9);
  return {extent_.center() + QPointF(0, (up_ == Up::kWorld ? top - bottom : bottom - top) / 2 / zoom), zoom};
}

Canvas::Look Canvas::lookFor(QSize size) const {
  if (!look_) return wholeLook(size);
  return {look_->centre, look_->zoom * std::min(1.0 * size.width() / width(), 1.0 * size.height() / height())};
}

Viewport Canvas::viewportFor(QSize size) const {
  const Look look = lookFor(size);
  QTransform transform = QTransform::fromTranslate(size.width() / 2.0, size.height() / 2.0);
  transform.scale(look.zoom, up_ == Up::kWorld ? -look.zoom : look.zoom).translate(-look.centre.x(), -look.centre.y());
  return {size, transform, Theme::of(palette())};
}

QSize Canvas::figureSize() const {
  // Seven inches, the width of a paper's text, at which the labels come out at eight points.
  constexpr int kSide = 672;
  const QSizeF shape = look_ || extent_.isEmpty() ? QSizeF(size()) : extent_.size();
  return shape.scaled(kSide, kSide, Qt::KeepAspectRatio).toSize().expandedTo({480, 120}) +
         QSize(0, static_cast<int>(kLegendHeight));
}

void Canvas::paintScene(QPainter& painter, const Viewport& viewport) {
  painter.fillRect(viewport.rect(), viewport.theme.paper());
  painter.setFont(figureFont());
  if (extent_.isEmpty()) {
    painter.setPen(viewport.theme.colour(Hue::kGrey));
    return painter.drawText(viewport.rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, hint_);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  painter.save();
  if (painting_) painting_(painter, viewport);
  painter.restore();
  if (tool_ != nullptr && !viewport.is_figure) tool_->paint(painter, viewport);
  if (metres_per_unit_ > 0) drawScaleBar(painter, viewport, metres_per_unit_);
  QRectF row(0, 0, viewport.size.width(), kLegendHeight);
  if (!legend_.empty()) painter.fillRect(row, viewport.is_figure ? viewport.theme.paper() : viewport.theme.veil());
  row.adjust(6, 0, -4, 0);
  if (simulated_) row.setRight(row.right() - drawSimulatedTag(painter, row, viewport.theme));
  drawLegend(painter, row, legend_, viewport.theme);
}

void Canvas::drawFigure(QPainter& painter, QSize size) {
  paintScene(painter, {size, viewportFor(size).scene_to_view, Theme(), true});
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintScene(painter, viewport());
}

void Canvas::wheelEvent(QWheelEvent* event) {
  zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
  if (tool_ != nullptr && !extent_.isEmpty() && tool_->key(*event)) return update();
  switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
      return zoomBy(1.5, rect().center());
    case Qt::Key_Minus:
      return zoomBy(1 / 1.5, rect().center());
    case Qt::Key_0:
      return showAll();
    default:
      QWidget::keyPressEvent(event);
  }
}

Pointer Canvas::pointerOf(const QMouseEvent& event) const {
  return {viewport().toScene(event.position()), event.position(), event.modifiers()};
}

void Canvas::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::RightButton || drag_ != Drag::kNone || extent_.isEmpty()) return;
  last_place_ = event->position();
  drag_ = event->button() == Qt::LeftButton ? Drag::kUndecided : Drag::kPanning;
  if (drag_ == Drag::kUndecided && tool_ != nullptr && tool_->press(pointerOf(*event))) drag_ = Drag::kTool;
  update();
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
  const Pointer pointer = pointerOf(*event);
  if (drag_ == Drag::kUndecided && (pointer.view - last_place_).manhattanLength() >= QApplication::startDragDistance())
    drag_ = Drag::kPanning;
  if (drag_ == Drag::kPanning) centreOn(lookFor(size()).centre + viewport().toScene(last_place_) - pointer.scene);
  if (drag_ != Drag::kUndecided) last_place_ = pointer.view;
  if (drag_ == Drag::kTool && !extent_.isEmpty()) {
    tool_->drag(pointer);
    update();
  }
  Q_EMIT hovered(pointer.scene);
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
  const Drag drag = std::exchange(drag_, Drag::kNone);
  const Pointer pointer = pointerOf(*event);
  if (drag == Drag::kTool) tool_->release(pointer);
  if (drag == Drag::kUndecided && !extent_.isEmpty()) {
    if (tool_ != nullptr) tool_->click(pointer);
    Q_EMIT clicked(pointer.scene);
  }
  Q_EMIT released();
  update();
}

}  // namespace cairn
