#include <QPainter>

#include "app/workbench/plan/plan_tool.h"

namespace cairn::plan {
namespace {

class PinTool : public PlanTool {
 public:
  using PlanTool::PlanTool;

  bool press(const Pointer& pointer) override {
    const PlacedRun* run = session_.current();
    if (run == nullptr) return false;
    run_ = run->id;
    const Pin* pin = pinAt(pointer);
    if (pointer.modifiers.testFlag(Qt::ShiftModifier)) {
      if (pin != nullptr)
        store_.edit("Remove a pin", [&, gone = *pin](PlanWork& work) { std::erase(work.runs[run_].pins, gone); });
      return false;
    }
    const bool at_cursor = pointer.modifiers.testFlag(Qt::ControlModifier);
    const auto record = at_cursor        ? workspace_.runs().cursor().position()
                        : pin != nullptr ? pin->record
                                         : recordAt(pointer, run->outing.path);
    if (!record) return false;
    record_ = *record;
    // The readings that are drawn at the cursor show when the pin is right.
    if (!workspace_.runs().current()->isLive()) workspace_.runs().cursor().moveTo(record_);
    workspace_.document().beginGesture();
    if (at_cursor || pin == nullptr) drag(pointer);
    return true;
  }

  void drag(const Pointer& pointer) override {
    store_.edit("Pin a run", [&](PlanWork& work) {
      Anchors& anchors = work.runs[run_];
      if (anchors.start && anchors.start->record == record_) {
        anchors.start->at = toPixel(pointer.scene);
      } else {
        anchors.setPin({record_, toPixel(pointer.scene)});
      }
    });
  }

  void paint(QPainter& painter, const Viewport& viewport) override {
    if (session_.current() == nullptr) return;
    painter.setPen(QPen(PlanBackdrop::colour(Hue::kInk), 1));
    painter.setBrush(PlanBackdrop::colour(Hue::kSky));
    for (const Pin& pin : store_.work().anchorsOf(session_.current()->id).pins)
      painter.drawRect(QRectF(viewport.toView(toScene(pin.at)) - QPointF(3.5, 3.5), QSizeF(7, 7)));
  }

 private:
  [[nodiscard]] const Pin* pinAt(const Pointer& pointer) const {
    const std::vector<Pin>& pins = store_.work().anchorsOf(run_).pins;
    const auto nearest = std::ranges::min_element(pins, {}, [&](const Pin& pin) { return gap(pointer, pin.at); });
    return nearest != pins.end() && gap(pointer, nearest->at) <= kGrabPx ? &*nearest : nullptr;
  }

  [[nodiscard]] std::optional<size_t> recordAt(const Pointer& pointer, const PlacedPath& path) const {
    const Frame frame = *store_.frame();
    const Point place = frame.toWorld(toPixel(pointer.scene));
    const Column<double>& travel_m = path.log().travelM();
    double least_m = kGrabPx / canvas_.viewport().zoom() * frame.m_per_px;
    std::optional<size_t> nearest;
    for (size_t record = 0; record < travel_m.size();) {
      const double gap_m = length(path.pose(record).position - place);
      if (gap_m < least_m) {
        least_m = gap_m;
        nearest = record;
      }
      // The path cannot come near before it has covered a good part of the gap.
      record = std::max(record + 1, nearestIndex(travel_m, travel_m[record] + (gap_m - least_m) / 3));
    }
    return nearest;
  }

  RunId run_;
  size_t record_ = 0;
};

}  // namespace

std::unique_ptr<PlanTool> pinTool(PlanState& state, Canvas& canvas) { return std::make_unique<PinTool>(state, canvas); }

}  // namespace cairn::plan
