#include <QKeyEvent>
#include <QPainter>

#include "app/workbench/plan/plan_tool.h"

namespace cairn::plan {
namespace {

class SelectTool : public PlanTool {
 public:
  SelectTool(PlanState& state, Canvas& canvas, bool adds) : PlanTool(state, canvas), adds_(adds) {}

  bool press(const Pointer& pointer) override {
    const bool extending = (pointer.modifiers & (Qt::ShiftModifier | Qt::ControlModifier)) != 0;
    const Mark* hit = markAt(pointer);
    from_ = pointer;
    moving_.clear();
    if (hit == nullptr) {
      if (extending) band_ = QRectF(pointer.scene, pointer.scene);
      return extending;
    }
    std::set<int> ids = extending || marks_.selection().contains(hit->id) ? marks_.selection() : std::set<int>();
    if (!ids.insert(hit->id).second && extending) ids.erase(hit->id);
    marks_.select(ids);
    if (!extending) moving_ = store_.work().marks;
    moved_ = false;
    workspace_.document().beginGesture();
    return true;
  }

  void drag(const Pointer& pointer) override {
    if (band_) band_->setBottomRight(pointer.scene);
    // A hand that trembles while it clicks must not move the mark.
    moved_ = moved_ || QLineF(from_.view, pointer.view).length() > 3;
    if (moving_.empty() || !moved_) return;
    marks_.changeSelected("Move marks", [&](Mark& mark) {
      const auto before = std::ranges::lower_bound(moving_, mark.id, {}, &Mark::id);
      if (before != moving_.end()) mark.at = toPixel(toScene(before->at) + pointer.scene - from_.scene);
    });
  }

  void release(const Pointer& pointer) override {
    PlanTool::release(pointer);
    if (const auto band = std::exchange(band_, std::nullopt)) {
      selectWhere(marks_.selection(), [&](const Mark& mark) { return band->normalized().contains(toScene(mark.at)); });
    }
  }

  void click(const Pointer& pointer) override {
    if (adds_) {
      marks_.add(toPixel(pointer.scene));
      Q_EMIT marks_.added();
      return;
    }
    auto& ranges = state_.ranges;
    std::optional<std::pair<ItemId, size_t>> nearest;
    double least_px = kGrabPx;
    for (const PlacedRun& run : session_.runs()) {
      // Of landmarks that lie on top of each other, the current run's is meant.
      const double handicap_px = &run == session_.current() ? 0 : 3;
      for (size_t i = 0; i < run.landmarks.size(); ++i) {
        const double gap_px = gap(pointer, run.landmarks[i]) + handicap_px;
        if (gap_px >= least_px) continue;
        least_px = gap_px;
        nearest = {run.id, i};
      }
    }
    marks_.select({});
    nearest ? ranges.select(nearest->first, nearest->second) : ranges.clearSelection();
  }

  bool key(const QKeyEvent& event) override {
    if (event.matches(QKeySequence::SelectAll)) {
      selectWhere({}, [](const Mark&) { return true; });
      return true;
    }
    const double step = (event.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1) / canvas_.viewport().zoom();
    switch (event.key()) {
      case Qt::Key_Left:
        return nudge({-step, 0});
      case Qt::Key_Right:
        return nudge({step, 0});
      case Qt::Key_Up:
        return nudge({0, -step});
      case Qt::Key_Down:
        return nudge({0, step});
      case Qt::Key_Escape:
        marks_.select({});
        return true;
      case Qt::Key_Insert:
        marks_.add(toPixel(canvas_.viewport().toScene(canvas_.rect().center())));
        return true;
      default:
        return false;
    }
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (!band_) return;
    painter.setPen(PlanBackdrop::colour(Hue::kBlue));
    painter.setBrush(PlanBackdrop::colour(Hue::kBlue, 0.12));
    painter.drawRect(viewport.scene_to_view.mapRect(band_->normalized()));
  }

 private:
  [[nodiscard]] const Mark* markAt(const Pointer& pointer) const {
    const std::vector<Mark>& marks = store_.work().marks;
    const auto nearest = std::ranges::min_element(
        marks, {}, [&](const Mark& mark) { return pixelsBetween(toPixel(pointer.scene), mark.at); });
    return nearest != marks.end() && gap(pointer, nearest->at) <= kGrabPx ? &*nearest : nullptr;
  }

  void selectWhere(std::set<int> ids, const std::function<bool(const Mark&)>& wanted) {
    for (const Mark& mark : store_.work().marks) {
      if (wanted(mark)) ids.insert(mark.id);
    }
    marks_.select(std::move(ids));
  }

  bool nudge(QPointF by) {
    if (marks_.selection().empty()) canvas_.centreOn(canvas_.viewport().toScene(canvas_.rect().center()) + 30 * by);
    marks_.changeSelected("Move marks", [by](Mark& mark) { mark.at = toPixel(toScene(mark.at) + by); });
    return true;
  }

  bool adds_;
  Pointer from_;
  bool moved_ = false;
  /// The marks as they were when the drag began.
  std::vector<Mark> moving_;
  std::optional<QRectF> band_;
};

}  // namespace

std::unique_ptr<PlanTool> selectTool(PlanState& state, Canvas& canvas, bool adds) {
  return std::make_unique<SelectTool>(state, canvas, adds);
}

}  // namespace cairn::plan
