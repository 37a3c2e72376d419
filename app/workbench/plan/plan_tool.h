#pragma once

#include <memory>

#include "app/project/plan/plan_state.h"
#include "app/workbench/plan_backdrop.h"

namespace cairn::plan {

/// What the tools of the Floor plan page share. A tool is only used while a plan is loaded.
class PlanTool : public CanvasTool {
 public:
  PlanTool(PlanState& state, Canvas& canvas)
      : state_(state),
        workspace_(state.workspace),
        canvas_(canvas),
        store_(state.workspace.plans()),
        session_(state.session),
        marks_(state.marks) {}

  /// One drag is one undo step.
  void release(const Pointer& /*pointer*/) override { workspace_.document().endGesture(); }

 protected:
  /// How near the pointer must come to something to take hold of it.
  static constexpr double kGrabPx = 9;

  /// In pixels of the view.
  [[nodiscard]] double gap(const Pointer& pointer, Pixel at) const {
    return pixelsBetween(toPixel(pointer.scene), at) * canvas_.viewport().zoom();
  }

  PlanState& state_;
  Workspace& workspace_;
  Canvas& canvas_;
  PlanStore& store_;
  PlanSession& session_;
  MarkEditor& marks_;
};

/// Selects marks and picked landmarks, and moves marks. With `adds`, a click on the bare plan adds a mark.
std::unique_ptr<PlanTool> selectTool(PlanState& state, Canvas& canvas, bool adds);
/// Measures a length. With `sets_scale`, asks how long it really is.
std::unique_ptr<PlanTool> rulerTool(PlanState& state, Canvas& canvas, bool sets_scale);
/// Drags and turns the current run's start, or for a live run the robot itself.
std::unique_ptr<PlanTool> placeTool(PlanState& state, Canvas& canvas);
/// Drags points of the current run to where they belong.
std::unique_ptr<PlanTool> pinTool(PlanState& state, Canvas& canvas);

}  // namespace cairn::plan
