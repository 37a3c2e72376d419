#include "app/workbench/navigate/robot_tools.h"

#include <QKeyEvent>
#include <QPainter>

namespace cairn::navigate {
namespace {

class HintTool : public plan::PlanTool {
 public:
  HintTool(plan::PlanState& plan, NavigateState& state, Canvas& canvas)
      : PlanTool(plan, canvas), monitor_(state.monitor) {}

  bool press(const Pointer& pointer) override {
    arrow_ = {pointer.scene, pointer.scene};
    return true;
  }
  void drag(const Pointer& pointer) override { arrow_.setP2(pointer.scene); }

  void release(const Pointer& /*pointer*/) override {
    const QLineF arrow = std::exchange(arrow_, {});
    const Monitor::Watched* watched = monitor_.inControl();
    if (watched == nullptr || !store_.hasScale()) return;
    const plan::Frame frame = *store_.frame();
    const Point place = frame.toWorld(toPixel(arrow.p1()));
    // A hand is good to a few pixels of the view, and a mere click says nothing of the heading.
    const double sigma_m = std::max(0.15, 4 * frame.m_per_px / canvas_.viewport().zoom());
    const bool has_heading = arrow.length() * canvas_.viewport().zoom() > kGrabPx;
    // A trip that has stopped for being lost goes on from here.
    if (!watched->robot->procedureName().empty()) workspace_.robots().reveal();
    monitor_.hint(*watched->robot, {place, directionOf(frame.toWorld(toPixel(arrow.p2())) - place)}, sigma_m,
                  has_heading ? radians(8) : kPi);
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (arrow_.isNull()) return;
    const QLineF shown = viewport.scene_to_view.map(arrow_);
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kInk), 1.5));
    painter.drawLine(shown);
    drawRobot(painter, shown.p1(), shown.p2() - shown.p1(), Theme());
  }

 private:
  Monitor& monitor_;
  QLineF arrow_;
};

class ZoneTool : public plan::PlanTool {
 public:
  using PlanTool::PlanTool;

  bool press(const Pointer& pointer) override {
    box_ = {pointer.scene, pointer.scene};
    return true;
  }
  void drag(const Pointer& pointer) override { box_.setBottomRight(pointer.scene); }

  void release(const Pointer& pointer) override {
    const QRectF box = std::exchange(box_, {});
    if (corners_.empty() && gap(pointer, toPixel(box.topLeft())) > kGrabPx) {
      corners_ = {box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()};
      return finish();
    }
    const auto is_at = [&](QPointF corner) { return gap(pointer, toPixel(corner)) < kGrabPx; };
    if (!corners_.empty() && (is_at(corners_.front()) || is_at(corners_.back()))) return finish();
    corners_ << pointer.scene;
  }

  bool key(const QKeyEvent& event) override {
    const bool closes = event.key() == Qt::Key_Escape && !corners_.empty();
    if (closes) corners_.clear();
    return closes;
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kRed), 1.5, Qt::DashLine));
    painter.setBrush(Qt::NoBrush);
    if (corners_.empty() && !box_.isNull()) painter.drawRect(viewport.scene_to_view.mapRect(box_));
    const QPolygonF shown = viewport.scene_to_view.map(corners_);
    painter.drawPolyline(shown);
    for (const QPointF& corner : shown) drawSymbol(painter, Symbol::kDot, corner, PlanBackdrop::colour(Hue::kRed));
  }

 private:
  void finish() {
    std::vector<plan::Pixel> zone;
    for (const QPointF& corner : std::exchange(corners_, {})) zone.push_back(toPixel(corner));
    if (zone.size() >= 3 && store_.frame())
      store_.edit("Add a keep-out zone", [&](PlanWork& work) { work.zones.push_back(zone); });
  }

  QRectF box_;
  QPolygonF corners_;
};

class Carrier : public QObject {
 public:
  Carrier(NavigateState& state, Canvas& canvas) : QObject(&canvas), state_(state), canvas_(canvas) {
    canvas.installEventFilter(this);
  }

  bool eventFilter(QObject* /*watched*/, QEvent* event) override {
    const QEvent::Type type = event->type();
    if (type != QEvent::MouseButtonPress &&
        !(is_carrying_ && (type == QEvent::MouseMove || type == QEvent::MouseButtonRelease)))
      return false;
    const auto& mouse = static_cast<const QMouseEvent&>(*event);
    const Monitor::Watched* watched = state_.monitor.inControl();
    if (watched == nullptr || !state_.simulator.livesInPlan(*watched)) return is_carrying_ = false;
    const plan::Frame frame = state_.workspace.plans().frame().value();
    const Point place = frame.toWorld(toPixel(canvas_.viewport().toScene(mouse.position())));
    const Pose truth = watched->robot->twin()->chassis().state().truth;
    if (type == QEvent::MouseButtonPress) {
      // The other tools show a cross, and need every press for themselves.
      const double slack_m = 4 * frame.m_per_px / canvas_.viewport().zoom();
      is_carrying_ = mouse.button() == Qt::LeftButton && canvas_.cursor().shape() == Qt::ArrowCursor &&
                     watched->body.gapM(truth.toInner(place)) < slack_m;
      return is_carrying_;
    }
    if (type == QEvent::MouseMove) {
      const bool turns = mouse.modifiers().testFlag(Qt::ShiftModifier);
      state_.simulator.carry(turns ? Pose{truth.position, directionOf(place - truth.position)}
                                   : Pose{place, truth.heading_rad});
      canvas_.update();
    }
    is_carrying_ = type == QEvent::MouseMove;
    return true;
  }

 private:
  NavigateState& state_;
  Canvas& canvas_;
  bool is_carrying_ = false;
};

}  // namespace

std::unique_ptr<plan::PlanTool> hintTool(plan::PlanState& plan, NavigateState& state, Canvas& canvas) {
  return std::make_unique<HintTool>(plan, state, canvas);
}

std::unique_ptr<plan::PlanTool> zoneTool(plan::PlanState& plan, Canvas& canvas) {
  return std::make_unique<ZoneTool>(plan, canvas);
}

void allowCarrying(NavigateState& state, Canvas& canvas) { new Carrier(state, canvas); }

}  // namespace cairn::navigate
