#include "app/workbench/plan/drawing_tools.h"

#include <QPainter>
#include <algorithm>
#include <utility>

#include "app/project/plan/plan_edits.h"

namespace cairn::plan {
namespace {

/// Drags out a line or a rectangle, and hands it over at the end.
class DragOutTool : public PlanTool {
 public:
  enum class Shape { kLine, kRectangle };
  using Act = std::function<void(const QLineF& drag, Qt::KeyboardModifiers)>;

  DragOutTool(PlanState& state, Canvas& canvas, Shape shape, Act act)
      : PlanTool(state, canvas), shape_(shape), act_(std::move(act)) {}

  bool press(const Pointer& pointer) override {
    line_ = {pointer.scene, pointer.scene};
    return true;
  }
  void drag(const Pointer& pointer) override { line_.setP2(pointer.scene); }
  void release(const Pointer& pointer) override {
    const QLineF line = std::exchange(line_, {});
    if (line.length() * canvas_.viewport().zoom() > kGrabPx / 2) act_(line, pointer.modifiers);
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (line_.isNull()) return;
    const QLineF shown = viewport.scene_to_view.map(line_);
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kPurple), 2));
    painter.setBrush(PlanBackdrop::colour(Hue::kPurple, 0.1));
    shape_ == Shape::kLine ? painter.drawLine(shown) : painter.drawRect(QRectF(shown.p1(), shown.p2()));
  }

 private:
  Shape shape_;
  Act act_;
  QLineF line_;
};

QRect pixelsIn(const QLineF& drag) { return QRectF(drag.p1(), drag.p2()).normalized().toAlignedRect(); }

class StrikeTool : public PlanTool {
 public:
  using PlanTool::PlanTool;

  void click(const Pointer& pointer) override {
    const auto closures = shownClosures();
    const auto gap_to = [&](const auto& shown) { return gap(pointer, shown.second); };
    const auto nearest = std::ranges::min_element(closures, {}, gap_to);
    if (nearest != closures.end() && gap_to(*nearest) < kGrabPx) state_.drawer.strikeOut(nearest->first);
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kInk), 1.5));
    painter.setBrush(PlanBackdrop::colour(Hue::kYellow));
    for (const auto& shown : shownClosures()) painter.drawEllipse(viewport.toView(toScene(shown.second)), 6.0, 6.0);
  }

 private:
  [[nodiscard]] std::vector<std::pair<mapping::Closure, Pixel>> shownClosures() const {
    std::vector<std::pair<mapping::Closure, Pixel>> shown;
    const PlanWork& work = store_.work();
    if (!work.drawn) return shown;
    for (const mapping::Closure& closure : work.drawn->closures) {
      const std::vector<Start>& track = work.anchorsOf(work.drawn->runs[closure.to.run]).track;
      const auto knot = std::ranges::lower_bound(track, closure.to.record, {}, &Pin::record);
      if (knot != track.end()) shown.emplace_back(closure, knot->at);
    }
    return shown;
  }
};

class OriginTool : public PlanTool {
 public:
  using PlanTool::PlanTool;

  void click(const Pointer& pointer) override {
    store_.edit("Set the origin", [&](PlanWork& work) { work.origin = toPixel(pointer.scene); });
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (!store_.frame()) return;
    const PlanBackdrop backdrop(store_, painter, viewport);
    const double length_m = 40 / viewport.zoom() * backdrop.frame().m_per_px;
    for (const auto& [name, end] : {std::pair("x", Point{length_m, 0}), std::pair("y", Point{0, length_m})}) {
      painter.setPen(QPen(PlanBackdrop::colour(Hue::kPurple), 2));
      painter.drawLine(backdrop.toView({}), backdrop.toView(end));
      drawLabel(painter, backdrop.toView(end), name, Theme());
    }
  }
};

}  // namespace

std::unique_ptr<PlanTool> tieTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<DragOutTool>(state, canvas, DragOutTool::Shape::kLine, [&state](const QLineF& drag, auto) {
    state.drawer.tie(toPixel(drag.p1()), toPixel(drag.p2()));
  });
}

std::unique_ptr<PlanTool> strikeTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<StrikeTool>(state, canvas);
}

std::unique_ptr<PlanTool> straightenTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<DragOutTool>(state, canvas, DragOutTool::Shape::kLine, [&state](const QLineF& drag, auto) {
    rotatePlan(state.workspace, -std::remainder(radians(drag.angle()), kPi / 2));
  });
}

std::unique_ptr<PlanTool> cropTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<DragOutTool>(
      state, canvas, DragOutTool::Shape::kRectangle,
      [&state](const QLineF& drag, auto) { cropPlan(state.workspace, pixelsIn(drag)); });
}

std::unique_ptr<PlanTool> eraseTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<DragOutTool>(
      state, canvas, DragOutTool::Shape::kRectangle, [&state](const QLineF& drag, Qt::KeyboardModifiers modifiers) {
        erasePlan(state.workspace, pixelsIn(drag), modifiers.testFlag(Qt::ShiftModifier));
      });
}

std::unique_ptr<PlanTool> originTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<OriginTool>(state, canvas);
}

std::vector<QPolygonF> doubtfulStretches(const PlanWork& work) {
  std::vector<QPolygonF> stretches;
  if (!work.drawn) return stretches;
  for (const mapping::Doubt& doubt : work.drawn->doubts) {
    QPolygonF& stretch = stretches.emplace_back();
    for (const Start& knot : work.anchorsOf(work.drawn->runs[doubt.run]).track) {
      if (knot.record >= doubt.first_record) stretch << toScene(knot.at);
      if (knot.record > doubt.last_record) break;
    }
  }
  return stretches;
}

}  // namespace cairn::plan
