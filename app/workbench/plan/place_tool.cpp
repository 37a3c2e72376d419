#include <QPainter>

#include "app/workbench/plan/plan_tool.h"

namespace cairn::plan {
namespace {

class PlaceTool : public PlanTool {
 public:
  using PlanTool::PlanTool;

  bool press(const Pointer& pointer) override {
    const auto start = present();
    if (!start) return false;
    start_ = *start;
    run_ = session_.current()->id;
    turning_ = gap(pointer, start_.at) > kGrabPx;
    workspace_.document().beginGesture();
    // A press away from both handles sets the start down there, and the drag then turns it.
    if (turning_ && gap(pointer, tipOf(start_)) > kGrabPx) {
      start_.at = toPixel(pointer.scene);
      store();
    }
    return true;
  }

  void drag(const Pointer& pointer) override {
    if (!turning_) {
      start_.at = toPixel(pointer.scene);
    } else if (gap(pointer, start_.at) > kGrabPx) {
      start_.heading_rad = std::atan2(start_.at.y - pointer.scene.y(), pointer.scene.x() - start_.at.x);
    }
    store();
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    const auto start = workspace_.document().isInGesture() && run_ != ItemId::kNone ? std::optional(start_) : present();
    if (!start) return;
    const QLineF arm(viewport.toView(toScene(start->at)), viewport.toView(toScene(tipOf(*start))));
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kInk), 1.5));
    painter.setBrush(PlanBackdrop::colour(Hue::kOrange));
    painter.drawLine(arm);
    painter.drawRect(QRectF(arm.p1() - QPointF(5, 5), QSizeF(10, 10)));
    painter.drawEllipse(arm.p2(), 5.0, 5.0);
  }

  void release(const Pointer& pointer) override {
    PlanTool::release(pointer);
    run_ = {};
  }

 private:
  [[nodiscard]] bool isLive() const { return workspace_.runs().current()->isLive(); }

  /// Where the handles are now.
  [[nodiscard]] std::optional<Start> present() const {
    const PlacedRun* run = session_.current();
    if (run == nullptr) return std::nullopt;
    if (const auto& set = store_.work().anchorsOf(run->id).start; set && !isLive()) return set;
    const size_t record = isLive() ? run->outing.path.log().size() - 1 : 0;
    const Pose pose = run->outing.path.pose(record);
    return Start{{record, store_.frame()->toPixel(pose.position)},
                 pose.heading_rad - store_.frame()->origin.heading_rad};
  }

  [[nodiscard]] Pixel tipOf(const Start& start) const {
    const double arm = 45 / canvas_.viewport().zoom();
    return {start.at.x + arm * std::cos(start.heading_rad), start.at.y - arm * std::sin(start.heading_rad)};
  }

  void store() {
    store_.edit("Place a run", [this](PlanWork& work) { work.runs[run_].start = start_; });
  }

  RunId run_;
  Start start_;
  bool turning_ = false;
};

}  // namespace

std::unique_ptr<PlanTool> placeTool(PlanState& state, Canvas& canvas) {
  return std::make_unique<PlaceTool>(state, canvas);
}

}  // namespace cairn::plan
