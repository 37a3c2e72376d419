#include "app/workbench/plan_backdrop.h"

#include <QPainter>
#include <QSvgRenderer>

#include "app/workbench/pdf/draw_pdf.h"
#include "core/formats/plugin.h"
#include "core/formats/text/qt_text.h"
#include "widgets/plot_chart.h"

namespace cairn {
namespace {

/// False if the plan is no drawing, or can no longer be read.
bool drawVectors(const Item& plan, QPainter& painter, const QRectF& target) {
  constexpr size_t kLargestPdfBytes = size_t{1} << 28;
  if (endingOf(plan.file()) == "svg") {
    QSvgRenderer drawing(toQt(plan.file()));
    if (drawing.isValid()) drawing.render(&painter, target);
    return drawing.isValid();
  }
  const auto draw_pdf = [&] {
    const auto draw = reinterpret_cast<decltype(&cairnDrawPdf)>(pluginEntry("pdf", "cairnDrawPdf"));
    return draw(QByteArray::fromStdString(orThrow(readFile(plan.file(), kLargestPdfBytes))), pageOf(plan), painter,
                target);
  };
  return endingOf(plan.file()) == "pdf" && guarded(draw_pdf).value_or(false);
}

}  // namespace

PlanBackdrop::PlanBackdrop(const PlanStore& store, QPainter& painter, const Viewport& viewport)
    : store_(store), painter_(painter), viewport_(viewport), frame_(store.frame().value()) {}

void PlanBackdrop::fit(Canvas& canvas, const PlanStore& store) {
  const plan::Frame frame = store.frame().value_or(plan::Frame());
  canvas.setExtent(QRectF(0, 0, frame.width_px, frame.height_px));
  canvas.setMetresPerUnit(store.hasScale() ? frame.m_per_px : 0);
}

void PlanBackdrop::drawPicture() const {
  const QRectF whole = viewport_.scene_to_view.mapRect(QRectF(0, 0, frame_.width_px, frame_.height_px));
  if (viewport_.is_figure && drawVectors(*store_.item(), painter_, whole)) return;
  const std::vector<QImage>& levels = store_.loaded()->levels;
  // A figure may be enlarged later, so it gets finer pixels than it needs.
  const double device_zoom =
      viewport_.zoom() * (viewport_.is_figure ? 2 : 0.8 * painter_.device()->devicePixelRatioF());
  const QImage& level = levels[static_cast<size_t>(
      std::clamp(std::floor(-std::log2(device_zoom)), 0.0, static_cast<double>(levels.size() - 1)))];
  const QTransform to_view =
      QTransform::fromScale(1.0 * frame_.width_px / level.width(), 1.0 * frame_.height_px / level.height()) *
      viewport_.scene_to_view;
  const QRect part = (to_view.inverted().mapRect(viewport_.rect()) & QRectF(level.rect())).toAlignedRect();
  if (part.isEmpty()) return;
  const QImage in_view(level.constScanLine(part.top()) + part.left() * level.depth() / 8, part.width(), part.height(),
                       level.bytesPerLine(), level.format());
  painter_.save();
  painter_.setRenderHint(QPainter::Antialiasing, false);
  painter_.setRenderHint(QPainter::SmoothPixmapTransform, viewport_.zoom() < 3);
  painter_.drawImage(to_view.mapRect(QRectF(part)), in_view.convertToFormat(QImage::Format_RGB32));
  painter_.restore();
}

void PlanBackdrop::drawGrid() const {
  QPolygonF corners;
  for (const QPointF& corner : QPolygonF(viewport_.rect())) {
    const Point world = frame_.toWorld(toPixel(viewport_.toScene(corner)));
    corners << QPointF(world.x_m, world.y_m);
  }
  const QRectF world = corners.boundingRect();
  const double step_m = roundStep(50 / viewport_.zoom() * frame_.m_per_px, 1);
  QList<QLineF> lines;
  for (auto i = std::llround(world.left() / step_m); static_cast<double>(i) * step_m < world.right(); ++i) {
    lines.append({toView({static_cast<double>(i) * step_m, world.top()}),
                  toView({static_cast<double>(i) * step_m, world.bottom()})});
  }
  for (auto i = std::llround(world.top() / step_m); static_cast<double>(i) * step_m < world.bottom(); ++i) {
    lines.append({toView({world.left(), static_cast<double>(i) * step_m}),
                  toView({world.right(), static_cast<double>(i) * step_m})});
  }
  painter_.save();
  painter_.setRenderHint(QPainter::Antialiasing, false);
  painter_.setPen(colour(Hue::kSky, 0.45));
  painter_.drawLines(lines);
  painter_.restore();
}

void PlanBackdrop::drawMarks(Labels& labels) const {
  constexpr size_t kMostLabels = 150;
  std::vector<std::pair<QPointF, const plan::Mark*>> in_view;
  for (const plan::Mark& mark : store_.work().marks) {
    const QPointF place = viewport_.toView(toScene(mark.at));
    if (viewport_.rect().adjusted(-50, -10, 10, 20).contains(place)) in_view.emplace_back(place, &mark);
  }
  for (const auto& [place, mark] : in_view) {
    const bool rejected = mark->kind == plan::Mark::Kind::kRejected;
    // A halo, so that it stands out of the paths and landmarks under it.
    painter_.setPen(QPen(colour(Hue::kInk), 1));
    painter_.setBrush(Theme().paper());
    if (!rejected && in_view.size() <= kMostLabels) painter_.drawEllipse(place, 7.0, 7.0);
    drawSymbol(painter_, rejected ? Symbol::kCross : Symbol::kDiamond, place,
               colour(rejected ? Hue::kInk : Hue::kGreen));
  }
  if (in_view.size() > kMostLabels) return;
  for (const auto& [place, mark] : in_view) labels.keepClear(place, 7);
  for (const auto& [place, mark] : in_view) labels.drawBeside(place, toQt(mark->name));
}

void PlanBackdrop::drawLayer(const PlanLayer& layer, Hue hue) const {
  painter_.setPen(QPen(colour(hue), 1));
  for (const std::vector<Point>& line : layer.lines) {
    QPolygonF points;
    for (const Point point : line) points << toView(point);
    painter_.drawPolyline(points);
  }
  for (const PlanLayer::Spot& spot : layer.spots) {
    const QPointF place = toView(spot.place);
    const double radius = std::min(spot.sigma_m / frame_.m_per_px * viewport_.zoom(), 1e4);
    painter_.setPen(QPen(colour(hue), 1));
    painter_.setBrush(colour(hue, 0.15));
    if (radius > 0) painter_.drawEllipse(place, radius, radius);
    if (spot.heading_rad)
      painter_.drawLine(place,
                        toView(spot.place + 14 / viewport_.zoom() * frame_.m_per_px * unitVector(*spot.heading_rad)));
    drawSymbol(painter_, Symbol::kDot, place, colour(hue));
    drawLabel(painter_, place, toQt(spot.label), Theme());
  }
}

void PlanBackdrop::drawRobotAt(const Pose& pose) const {
  drawRobot(painter_, toView(pose.position), toView(pose.toOuter(Point{1, 0})) - toView(pose.position), Theme());
}

}  // namespace cairn
